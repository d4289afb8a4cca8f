#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/analysis/consistency.h"
#include "coordinator/model/kinds.h"
#include "coordinator/results/hottest.h"
#include "coordinator/results/statistics.h"

// The sentences that commands and pages open with.

namespace hotgrid {

// As in "CPU time".
std::string_view WhatIsMeasured(Metric metric);
// The same, unless weights in this unit may be something else, such as cache misses.
std::string_view WhatIsMeasured(Metric metric, std::string_view unit);

// As in "`Cart.total()` is the hottest method, with 41.0% of the CPU time in the list, before ...".
std::string DescribeHottest(const Hottest& hottest);

// From the best to the worst.
enum class Trust { kTrusted, kStableOnly, kUnknown, kUnstable, kBiased };

Trust TrustIn(const analysis::Consistency& cell);

// Whether to believe the cell's ranking, and what to do if not.
std::string DescribeTrust(const analysis::Consistency& cell);

// The same for all cells, and whether they agree with each other.
std::string DescribeStatistics(const Statistics& statistics);

// As in "Of 5 cells, 4 are done and 1 failed."
std::string CountStates(const std::map<CellState, size_t>& cells);

}  // namespace hotgrid
