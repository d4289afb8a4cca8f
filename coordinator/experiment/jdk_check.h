#pragma once

#include <string>
#include <vector>

#include "coordinator/fleet/worker_client.h"
#include "coordinator/matrix/matrix.h"
#include "coordinator/store/store.h"

namespace hotgrid {

// Has the worker find and probe every JDK that the matrix needs. Returns, for each of its cells,
// why it must be skipped, or an empty string. Throws InputError, at its place in the matrix, for a
// JDK that is missing. One that may not be installed now is judged by its version alone. Warns of
// one that is not the build which the results in `store`, if any, were measured on.
std::vector<std::string> FindSkips(const Matrix& matrix, const Store* store, WorkerClient& worker,
                                   bool may_install);

// Throws InputError where every cell is skipped.
void RequireWork(const Matrix& matrix, const std::vector<std::string>& skips);

}  // namespace hotgrid
