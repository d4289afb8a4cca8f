#pragma once

#include "coordinator/output/report/document.h"
#include "coordinator/output/report/trial_blocks.h"
#include "coordinator/results/store_summary.h"

namespace hotgrid::report {

// The first chapter: the verdicts on versions, the conclusions, the grid, the tables of `stats`,
// scores and calibration.
Chapter Overview(const StoreSummary& store, const TrialSummary& trial,
                 const analysis::Settings& settings);

}  // namespace hotgrid::report
