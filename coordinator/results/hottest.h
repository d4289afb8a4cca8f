#pragma once

#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/shares.h"

namespace hotgrid {

// The first few methods of a cell's pooled list.
struct Hottest {
  struct Method {
    std::string name;
    double share = 0;
  };

  Metric metric = Metric::kCpu;
  std::string unit = {};
  // Empty if no method has a sample.
  std::vector<Method> methods = {};
  // The first two have the same weight.
  bool is_tied = false;
};

Hottest HottestOf(const analysis::Cell& cell);
// For a caller that has the cell's PooledShares.
Hottest HottestOf(const analysis::Cell& cell, const std::vector<analysis::MethodShare>& shares);

}  // namespace hotgrid
