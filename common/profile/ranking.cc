#include "common/profile/ranking.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "common/digest.h"
#include "common/profile/java_names.h"
#include "common/profile/mocks.h"
#include "common/profile/origins.h"

namespace hotgrid {
namespace {

// In the order of Credit.
constexpr std::array<std::string_view, 3> kCreditNames = {"project", "leaf", "inclusive"};

bool IsInPackage(std::string_view class_name, std::string_view package) {
  if (!class_name.starts_with(package)) return false;
  const std::string_view rest = class_name.substr(package.size());
  return rest.empty() || rest.front() == '.' || rest.front() == '$';
}

bool GinCanName(const Method& method) {
  return method.class_name.find('$') == std::string::npos &&
         method.name.find_first_of("$<") == std::string::npos;
}

// The frames that a stack's samples go to, or the reason why there are none.
struct Credited {
  std::vector<uint32_t> frames = {};
  std::string_view reason = {};
  bool is_outside_project = false;
};

class StackAttributor {
 public:
  StackAttributor(const Profile& profile, const Attribution& attribution)
      : profile_(profile), attribution_(attribution), mocks_(profile) {
    for (const Method& method : profile.methods)
      is_project_code_.push_back(attribution.IsProjectCode(method));
  }

  Credited operator()(const Stack& stack) const {
    Credited credited;
    for (size_t depth = 0; depth < stack.frames.size(); ++depth) {
      const uint32_t method = profile_.frames[stack.frames[depth]].method;
      if (attribution_.credit == Credit::kProject) {
        if (!is_project_code_[method]) continue;
        if (attribution_.sees_mocks && mocks_.RunsMock(stack, depth)) return {.reason = "a mock"};
      }
      credited.frames.push_back(stack.frames[depth]);
      if (attribution_.credit != Credit::kInclusive) break;
    }
    if (credited.frames.empty()) {
      return {
          .reason = stack.truncated ? "no project frame in a truncated stack" : "no project frame",
          .is_outside_project = true};
    }
    if (attribution_.gin_filters) {
      std::erase_if(credited.frames,
                    [&](uint32_t frame) { return !GinCanName(profile_.MethodAt(frame)); });
      if (credited.frames.empty()) return {.reason = "a method that Gin leaves out"};
    }
    return credited;
  }

 private:
  const Profile& profile_;
  const Attribution& attribution_;
  Mocks mocks_;
  std::vector<bool> is_project_code_;
};

}  // namespace

std::string_view NameOf(Credit credit) { return kCreditNames.at(static_cast<size_t>(credit)); }

std::optional<Credit> ParseCredit(std::string_view name) {
  const auto* found = std::ranges::find(kCreditNames, name);
  if (found == kCreditNames.end()) return std::nullopt;
  return static_cast<Credit>(found - kCreditNames.begin());
}

std::vector<std::string> CreditNames() { return {kCreditNames.begin(), kCreditNames.end()}; }

bool Attribution::IsProjectCode(const Method& method) const {
  if (packages.empty()) return method.in_project;
  if (IsGeneratedClass(method.class_name)) return false;
  return std::ranges::any_of(packages, [&](const std::string& package) {
    return IsInPackage(method.class_name, package);
  });
}

Ranking Rank(const Profile& profile, const Attribution& attribution) {
  struct Row {
    Tally tally;
    std::set<std::string_view> tests;
    const Stack* last_stack = nullptr;
  };
  // Methods with one label, such as a bridge and its target, share a row.
  std::unordered_map<std::string_view, Row> rows;
  std::vector<Row*> row_of;
  for (const Method& method : profile.methods) row_of.push_back(&rows[method.label]);

  Ranking ranking{.dropped = profile.dropped};
  const StackAttributor credit(profile, attribution);
  const Origins origins(profile);
  for (const Stack& stack : profile.stacks) {
    const Credited credited = credit(stack);
    if (credited.is_outside_project)
      ranking.origins[std::string(origins.Describe(stack))] += stack.tally;
    (credited.frames.empty() ? ranking.dropped[std::string(credited.reason)]
                             : ranking.attributed) += stack.tally;
    for (const uint32_t frame : credited.frames) {
      Row& row = *row_of[profile.frames[frame].method];
      if (std::exchange(row.last_stack, &stack) == &stack) continue;
      row.tally += stack.tally;
      if (stack.test) row.tests.insert(profile.tests[*stack.test]);
    }
  }

  for (const auto& [label, row] : rows) {
    if (row.last_stack == nullptr) continue;
    ranking.methods.push_back(
        {std::string(label), row.tally, {row.tests.begin(), row.tests.end()}});
  }
  std::ranges::sort(ranking.methods, [](const HotMethod& a, const HotMethod& b) {
    return std::tie(b.tally.weight, a.label) < std::tie(a.tally.weight, b.label);
  });
  return ranking;
}

void ForEachCredit(const Profile& profile, const Attribution& attribution,
                   const std::function<void(const Stack&, const std::vector<uint32_t>&)>& visit) {
  const StackAttributor credit(profile, attribution);
  for (const Stack& stack : profile.stacks) {
    if (const Credited credited = credit(stack); !credited.frames.empty()) {
      visit(stack, credited.frames);
    }
  }
}

bool CreditsAnyMethod(const Profile& profile, const Attribution& attribution) {
  const StackAttributor credit(profile, attribution);
  return std::ranges::any_of(profile.stacks,
                             [&](const Stack& stack) { return !credit(stack).frames.empty(); });
}

Tally ClassLoading(const Profile& profile, const Attribution& attribution) {
  std::vector<bool> is_loader;
  for (const Method& method : profile.methods) is_loader.push_back(LoadsClass(method));
  const auto loads_class = [&](uint32_t frame) { return is_loader[profile.frames[frame].method]; };
  Tally loading;
  const StackAttributor credit(profile, attribution);
  for (const Stack& stack : profile.stacks) {
    if (std::ranges::any_of(stack.frames, loads_class) && !credit(stack).frames.empty()) {
      loading += stack.tally;
    }
  }
  return loading;
}

std::string DigestOfList(const Ranking& ranking) {
  Digest digest;
  for (const HotMethod& method : ranking.methods) {
    digest.AddField(method.label);
    digest.AddField(fmt::format("{} {} {}", method.tally.samples, method.tally.weight,
                                fmt::join(method.tests, ",")));
  }
  return digest.Finish();
}

}  // namespace hotgrid
