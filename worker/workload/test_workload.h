#pragma once

#include <memory>

#include "worker/workload/workload.h"

namespace hotgrid {

// The tests of the project's Maven or Gradle build.
std::unique_ptr<Workload> BuildTestWorkload(const Workspace& workspace);

}  // namespace hotgrid
