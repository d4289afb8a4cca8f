#pragma once

#include <string>
#include <vector>

#include "coordinator/results/validity.h"

// The warnings about a cell's results.

namespace hotgrid {

// A clause for each problem.
std::vector<std::string> DescribeProblems(const CellProblems& problems);
std::vector<std::string> AllWarnings(const Store& store, const StoredCell& cell);

// These log each warning after the cell's name.
void LogWarnings(const std::string& cell, const std::vector<std::string>& warnings);
void LogWarnings(const Store& store, const StoredCell& cell);
// The same without the stored warnings, which a run has already logged as they came.
void LogWarningsAfterRun(const Store& store, const StoredCell& cell);

}  // namespace hotgrid
