#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/analysis/consistency.h"
#include "coordinator/model/kinds.h"
#include "coordinator/results/statistics.h"

// The sentences that commands and pages open with.

namespace hotgrid {

// As in "CPU time".
std::string_view WhatIsMeasured(Metric metric);
// The same, or "counts" if the cell's files do not say what they count.
std::string_view WhatIsShared(const analysis::Cell& cell);

// As in "`Cart.total()` is the hottest method, with 41.0% of the CPU time in the list (38.2% to
// 43.5%). Next are ...". `shares` are the cell's PooledShares, or the first of them.
std::string DescribeHottest(const analysis::Cell& cell,
                            const std::vector<analysis::MethodShare>& shares);

// Whether to believe the cell's ranking, and what to do if not.
std::string DescribeTrust(const analysis::Consistency& cell);

// The same for all cells, and whether they agree with each other.
std::string DescribeStatistics(const Statistics& statistics);

// As in "Of 5 cells, 4 are done and 1 failed."
std::string CountStates(const std::map<CellState, size_t>& cells);

}  // namespace hotgrid
