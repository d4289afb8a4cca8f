#pragma once

#include <memory>

#include "worker/workload/workload.h"

namespace hotgrid {

// The recipe's `command`, after its `build`, or else after Maven or Gradle if the project has one.
std::unique_ptr<Workload> BuildCommandWorkload(const Workspace& workspace);

}  // namespace hotgrid
