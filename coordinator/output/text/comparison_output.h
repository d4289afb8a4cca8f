#pragma once

#include <vector>

#include "coordinator/output/tables/table.h"
#include "coordinator/results/comparison.h"
#include "coordinator/results/judgements.h"

// The whole output of `compare` for two cells, with up to `limit` methods. The comparison must have
// lists or a common score.

namespace hotgrid {

// For people. `judged` is the version that the cells explain, or null.
std::vector<Table> ComparisonTables(const Comparison& comparison, const JudgedVersion* judged,
                                    double persistence, size_t limit);

// For programs: the rows of `stats` and those of the tests, with a column for the method.
Table ComparisonAsRows(const Comparison& comparison, size_t limit);

}  // namespace hotgrid
