#pragma once

#include <string>

#include "coordinator/analysis/cell.h"
#include "coordinator/store/cells.h"

// Loads a cell from the store in the form that the analysis takes.

namespace hotgrid {

struct CellInStore {
  const Store& store;
  const StoredCell& cell;
};

// Whether the cell has a profiler and at least one repeat.
bool HasLists(const StoredCell& cell);

// Like ChooseCell, but also throws if the cell has no repeat.
StoredCell GetCellWithResults(const Store& store, const std::string& name);
// Like GetCellWithResults, but also throws if the cell has no profiler.
StoredCell GetCellWithLists(const Store& store, const std::string& name);

// The cell without its repeats and their lists.
analysis::Cell DescribeCell(const Store& store, const StoredCell& stored);
// The cell with its repeats and their lists.
analysis::Cell LoadCell(const Store& store, const StoredCell& stored);

}  // namespace hotgrid
