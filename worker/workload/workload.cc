#include "worker/workload/workload.h"

#include "worker/workload/command_workload.h"
#include "worker/workload/test_workload.h"

namespace hotgrid {

std::unique_ptr<Workload> BuildWorkload(const Workspace& workspace) {
  const bool has_command = !workspace.job.recipe().project().workload().command().empty();
  return has_command ? BuildCommandWorkload(workspace) : BuildTestWorkload(workspace);
}

}  // namespace hotgrid
