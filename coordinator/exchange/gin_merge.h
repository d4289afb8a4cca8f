#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/sets.h"

// Merges a cell's repeats into one list for Gin's samplers. They abort at the first row that they
// cannot use, so such rows are left out.

namespace hotgrid {

// What is known of methods besides the lists.
struct MethodFacts {
  // Notes the methods of one more repeat's stacks.
  void Add(const Profile& profile, const Attribution& attribution);

  // By label, why Gin would not find a method in the project's source.
  std::map<std::string, std::string_view> not_in_source = {};
  // Replaces the method's sampled tests by all of its tests, in their order. May be null.
  std::function<void(HotMethod&)> complete_tests = {};
};

struct MergedList {
  // Sorted by total weight, largest first. As in Gin's own lists, the samples equal the weight.
  std::vector<HotMethod> methods;
  // By reason: the set's other methods, and the tests that the listed methods have lost.
  std::map<std::string_view, std::set<std::string>> left_out;
  std::map<std::string_view, std::set<std::string>> tests_left_out;
};

MergedList MergeForGin(const analysis::Cell& cell, analysis::MethodSet set,
                       const MethodFacts& facts);

}  // namespace hotgrid
