#pragma once

#include <map>
#include <string>

#include "common/profile/profile.h"

namespace hotgrid::analysis {

// The samples that have one method on their stack, split three ways. Where the method recurses, its
// outermost frame has the caller, and its innermost the callee and the line, so each split adds up
// to `inclusive`.
struct Neighbours {
  static constexpr char kSelf[] = "(self)";
  static constexpr char kRoot[] = "(start of thread)";
  static constexpr char kCutOff[] = "(stack cut off)";

  // Adds the samples of one more profile.
  void Add(const Profile& profile);

  std::string label;
  // Of all stacks, with the method or without.
  Tally all = {};
  Tally inclusive = {};
  // By label, or kRoot or kCutOff.
  std::map<std::string, Tally> callers = {};
  // By label, or kSelf.
  std::map<std::string, Tally> callees = {};
  // With all that is called there. 0 stands for an unknown line.
  std::map<uint32_t, Tally> lines = {};
};

}  // namespace hotgrid::analysis
