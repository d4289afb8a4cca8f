#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/sets.h"

// One list for all of a cell's repeats, for Gin's samplers, which abort at the first row that they
// cannot take.

namespace hotgrid {

struct MergedList {
  // By falling pooled weight, each with the tests of all repeats. As in Gin's own lists, the
  // weight stands for the samples too.
  std::vector<HotMethod> methods;
  // How many of the set's methods are not there, by reason.
  std::map<std::string, uint64_t> left_out;
  // How many tests are missing from the rows that are there, since Gin could not parse their names.
  uint64_t tests_left_out = 0;
};

// `in_project` tells by its label whether a method is the project's own.
MergedList MergeForGin(const analysis::Cell& cell, analysis::MethodSet set,
                       const std::function<bool(const std::string&)>& in_project);

}  // namespace hotgrid
