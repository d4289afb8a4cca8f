#include "worker/workload/workload.h"

#include <stdexcept>

#include "common/workload_kind.h"
#include "worker/workload/command_workload.h"
#include "worker/workload/jmh.h"
#include "worker/workload/shell_command.h"
#include "worker/workload/test_workload.h"

namespace hotgrid {

std::unique_ptr<Workload> BuildWorkload(const Workspace& workspace) {
  switch (WorkloadKindOf(workspace.job.recipe().project().workload())) {
    case WorkloadKind::kTests:
      return BuildTestWorkload(workspace, ProfilerOf(workspace.job.recipe().profiler()).marks);
    case WorkloadKind::kCommand:
      return BuildCommandWorkload(workspace, kShellCommand);
    case WorkloadKind::kJmh:
      return BuildCommandWorkload(workspace, kJmhCommand);
  }
  throw std::logic_error("invalid WorkloadKind");
}

}  // namespace hotgrid
