#pragma once

#include <string>
#include <vector>

#include "coordinator/output/tables/table.h"
#include "coordinator/results/statistics.h"

// The whole output of `stats`. The report and packages show the same tables.

namespace hotgrid {

// For people. Tables without rows are left out.
std::vector<Table> StatisticsTables(const Statistics& statistics,
                                    const analysis::Settings& settings);

// The verdict on each of the first cells, with what to do about it.
Table StatisticsInBrief(const Statistics& statistics);

// For programs, in the form that statistic_rows.h describes.
Table StatisticsAsRows(const Statistics& statistics);

// For example "steal time disturbed repeats 2, 5". Empty if there are none.
std::string DescribeDisturbance(const std::vector<DisturbedRepeat>& repeats);

}  // namespace hotgrid
