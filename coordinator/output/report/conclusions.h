#pragma once

#include <span>
#include <vector>

#include "coordinator/output/report/document.h"
#include "coordinator/results/store_summary.h"

namespace hotgrid::report {

// The findings at the top of the report. They say what is hot, sum up the cells, and say what to
// do.
std::vector<Finding> Conclusions(std::span<const ProjectSummary> projects);

}  // namespace hotgrid::report
