#pragma once

#include <vector>

#include "coordinator/analysis/consistency.h"
#include "coordinator/output/tables/table.h"

// Tables for people, with a row for each cell.

namespace hotgrid {

using Consistencies = std::vector<analysis::Consistency>;

Table VerdictTable(const Consistencies& cells);
// Few enough columns and notes for one screen.
Table BriefVerdictTable(const Consistencies& cells);
Table PrecisionTable(const Consistencies& cells, double precision);
Table AppearanceTable(const Consistencies& cells);
Table WithinTable(const Consistencies& cells, double persistence);
// Has only the cells that have a sampling baseline.
Table SamplingTable(const Consistencies& cells);
Table CallingTestsTable(const Consistencies& cells);

}  // namespace hotgrid
