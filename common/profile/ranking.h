#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/profile/profile.h"

// Computes the list of hot methods from a profile's stacks.

namespace hotgrid {

// Which frames of a stack get its samples.
enum class Credit {
  kProject,    // The innermost frame of the project's own code.
  kLeaf,       // The top frame.
  kInclusive,  // Every method on the stack, once.
};

std::string_view NameOf(Credit credit);
std::optional<Credit> ParseCredit(std::string_view name);
std::vector<std::string> CreditNames();

struct Attribution {
  Credit credit = Credit::kProject;
  // The project's packages, including subpackages. If empty, Method::in_project decides.
  std::vector<std::string> packages = {};
  // Drop, as Gin does, samples credited to nested classes, lambdas, constructors and initialisers.
  bool gin_filters = false;
  // With Credit::kProject, drop the samples of mocks. It is false for Gin, and in cells that
  // hotgrid 0.1 stored.
  bool sees_mocks = false;

  bool IsProjectCode(const Method& method) const;
  bool operator==(const Attribution&) const = default;
};

struct HotMethod {
  std::string label;
  Tally tally = {};
  // The tests that were running when it got samples, sorted.
  std::vector<std::string> tests = {};

  bool operator==(const HotMethod&) const = default;
};

struct Ranking {
  // Sorted by weight, largest first, and then by label.
  std::vector<HotMethod> methods;
  // The denominator of shares. With inclusive credit it is less than the sum of the methods.
  Tally attributed = {};
  // All other samples of the profile, by reason.
  std::map<std::string, Tally> dropped = {};
  // The samples that were dropped because they have no project frame, by origin (see origins.h).
  std::map<std::string, Tally> origins = {};

  bool operator==(const Ranking&) const = default;
};

Ranking Rank(const Profile& profile, const Attribution& attribution);

// Calls `visit` for each stack that Rank() credits to a method, with the frames that get its
// samples.
void ForEachCredit(const Profile& profile, const Attribution& attribution,
                   const std::function<void(const Stack&, const std::vector<uint32_t>&)>& visit);

// Whether Rank() would return at least one method. This is faster than calling Rank().
bool CreditsAnyMethod(const Profile& profile, const Attribution& attribution);

// The part of the attributed samples that was taken while a class was loaded.
Tally ClassLoading(const Profile& profile, const Attribution& attribution);

// Equal for lists of the same methods in the same order with the same counts and tests.
std::string DigestOfList(const Ranking& ranking);

}  // namespace hotgrid
