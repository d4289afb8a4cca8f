#include "worker/trial/subject.h"

#include <algorithm>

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

std::vector<const proto::Lot::Candidate*> CandidatesLeftIn(const proto::Job& job) {
  std::vector<const proto::Lot::Candidate*> left;
  for (const proto::Lot::Candidate& candidate : job.lot().candidates()) {
    // In timing, a job's results are its turns.
    if (job.kind() != proto::Job::KIND_SCREEN ||
        std::ranges::count(job.repeats(), candidate.number()) > 0) {
      left.push_back(&candidate);
    }
  }
  return left;
}

std::unique_ptr<Subject> BuildSubject(const LotContext& context) {
  const proto::Workload& workload = context.workspace.job.recipe().project().workload();
  return HasTests(WorkloadKindOf(workload)) ? BuildTestSubject(context)
                                            : BuildCommandSubject(context);
}

}  // namespace hotgrid
