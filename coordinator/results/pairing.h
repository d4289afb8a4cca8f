#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "coordinator/store/cells.h"

// Chooses the pairs of cells to compare. The number of all pairs grows with the square of the
// number of cells, so the report takes only some.

namespace hotgrid {

// The indexes of two cells of one project.
using CellPair = std::pair<size_t, size_t>;

std::vector<CellPair> AllPairs(size_t cells);

// The pairs that get statistics in the report: all of them up to 25 cells. Pairs whose names differ
// in fewer parts come first, and are kept first.
std::vector<CellPair> PairsToAnalyse(const std::vector<StoredCell>& cells);

// How many of those pairs are compared in detail: all of them up to 12 cells.
size_t MostDetailedPairs(size_t cells);

}  // namespace hotgrid
