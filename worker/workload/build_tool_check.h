#pragma once

#include <set>
#include <string>

#include "worker/workload/suite_results.h"
#include "worker/workload/supervisor.h"

namespace hotgrid {

// Runs tests that went wrong under hotgrid's runner again, as the build itself would run them.
// Returns the names of those that then pass. `build_tool` must launch through the build tool.
std::set<std::string> FindPassingUnderBuildTool(const SuiteResults& results,
                                                Supervisor& build_tool);

}  // namespace hotgrid
