#pragma once

#include <optional>

#include "worker/project/workspace.h"

namespace hotgrid {

// The outermost pom in the checkout that has the project among its modules, at any depth. Returns
// nothing if there is none, or if `build_args` chooses a pom or modules itself.
std::optional<fs::path> FindEnclosingReactor(const Workspace& workspace);

}  // namespace hotgrid
