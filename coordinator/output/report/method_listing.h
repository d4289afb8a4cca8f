#pragma once

#include "coordinator/output/report/document.h"
#include "coordinator/results/cell_summary.h"

namespace hotgrid::report {

// A cell's hot methods. Each row opens to show the method's tests.
Listing MethodListing(const CellDetails& details);

}  // namespace hotgrid::report
