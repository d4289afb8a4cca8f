#pragma once

#include "common/files.h"
#include "proto/job.pb.h"
#include "worker/host/shell.h"

namespace hotgrid {

// Clones or unpacks the job's source into `checkout`, which must not exist, and applies its
// patches. `archives` has the uploaded archives, named by their digests. Returns the project's
// folder in the checkout.
fs::path CheckOut(const proto::Job& job, const fs::path& archives, const fs::path& checkout,
                  Shell& shell);

// Applies the job's patches from the index `first` on. Throws InputError with git's reason.
void ApplyPatches(const proto::Job& job, int first, const fs::path& checkout, Shell& shell);

}  // namespace hotgrid
