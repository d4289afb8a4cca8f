#include "worker/trial/subject.h"

#include "common/digest.h"
#include "common/snapshot.h"
#include "common/workload_kind.h"
#include "worker/trial/command_subject.h"
#include "worker/trial/test_subject.h"

namespace hotgrid {

fs::path UnpackArchivesOfLot(const Workspace& workspace, const fs::path& uploads) {
  fs::path folder = workspace.scratch / "archives";
  if (!workspace.job.has_archive()) return folder;
  const fs::path archive = uploads / workspace.job.archive();
  if (DigestOfFile(archive) != workspace.job.archive()) {
    throw Error("{} is damaged", archive.native());
  }
  fs::create_directories(folder);
  RestoreSnapshot(archive, fs::canonical(folder));
  return folder;
}

std::unique_ptr<Subject> BuildSubject(const LotContext& context) {
  const proto::Workload& workload = context.workspace.job.recipe().project().workload();
  return HasTests(WorkloadKindOf(workload)) ? BuildTestSubject(context)
                                            : BuildCommandSubject(context);
}

}  // namespace hotgrid
