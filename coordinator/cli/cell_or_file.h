#pragma once

#include "coordinator/cli/commands.h"
#include "coordinator/results/ranked_profile.h"

namespace hotgrid {

// Opens the cell or the recording that a command names, and ranks it as the options ask. The caller
// logs its warnings. Throws InputError if an option does not apply to it.
RankedProfile OpenCellOrFile(const TopOptions& options);

// Logs how many samples --test, --thread, --from and --to have left out.
void LogOutsideSlice(const RankedProfile& source);

}  // namespace hotgrid
