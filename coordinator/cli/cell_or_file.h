#pragma once

#include "coordinator/cli/commands.h"
#include "coordinator/results/ranked_profile.h"

namespace hotgrid {

// Opens the cell or the recording that a command names, ranks it as the options ask, and
// logs its warnings. Throws InputError if an option does not apply to it.
RankedProfile OpenCellOrFile(const TopOptions& options);

}  // namespace hotgrid
