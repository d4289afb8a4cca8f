#pragma once

#include "coordinator/analysis/cell.h"

namespace hotgrid::analysis {

// Whether the two cells' repeats alternated on one machine, so that its drift was the same for
// both.
bool TookTurns(const Cell& a, const Cell& b);

// The factor by which the machine's drift alone may have set the cells' times apart. 1 if they took
// turns. Repeats that follow each other do not show it, since they drift together.
double DriftBetween(const Cell& a, const Cell& b);

}  // namespace hotgrid::analysis
