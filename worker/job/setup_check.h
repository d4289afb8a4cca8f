#pragma once

#include <string>

#include "proto/job.pb.h"

namespace hotgrid {

// All repeats of a cell must have the same machine, JDKs, libraries, profiler version and JVM
// settings. Those last are compared only if both sides have them. If `now` differs from `pinned`,
// throws an InputError that names the difference and the remedies, of which `restart` is the last.
void RequireSameSetup(const std::string& restart, const proto::Setup& pinned,
                      const proto::Setup& now);

}  // namespace hotgrid
