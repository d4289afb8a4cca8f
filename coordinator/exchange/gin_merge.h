#pragma once

#include <functional>
#include <map>
#include <optional>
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
  // Takes a label, and returns all of the method's tests in their order. If it is null or returns
  // nothing, the method has the tests that were sampled in it.
  std::function<std::optional<std::vector<std::string>>(const std::string&)> exact_tests = {};
};

struct MergedList {
  // Sorted by total weight, largest first. As in Gin's own lists, the samples equal the weight.
  std::vector<HotMethod> methods;
  // The set's other methods, by reason.
  std::map<std::string_view, std::set<std::string>> left_out;
  // The tests of the listed methods that were left out, because Gin cannot parse their names.
  std::set<std::string> tests_left_out;
};

MergedList MergeForGin(const analysis::Cell& cell, analysis::MethodSet set,
                       const MethodFacts& facts);

}  // namespace hotgrid
