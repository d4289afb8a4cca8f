#pragma once

#include <string>

#include "coordinator/analysis/cell.h"
#include "coordinator/store/cells.h"

// From the store to what the analysis takes.

namespace hotgrid {

// As GetCurrentCell, but it also throws where the cell has no repeat.
StoredCell GetCellWithResults(const Store& store, const std::string& name);

// Also logs the cell's warnings.
analysis::Cell LoadCell(const Store& store, const StoredCell& stored);

}  // namespace hotgrid
