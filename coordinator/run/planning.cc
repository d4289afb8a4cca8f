#include "coordinator/run/planning.h"

#include <spdlog/spdlog.h>

#include "common/digest.h"
#include "common/profile/codec.h"
#include "coordinator/run/source_notes.h"
#include "coordinator/store/jobs.h"
#include "coordinator/store/pins.h"

namespace hotgrid {

proto::Job Planning::JobSettingsOf(const Cell& cell) const {
  proto::Job job;
  // Not an archive's digest, which changes with the history beside the source.
  job.set_git_url(sources_[cell.project].git_url);
  *job.mutable_attribution() = ToMessage(AttributionOf(matrix_, cell));
  job.set_retries(matrix_.retries);
  *job.mutable_timeouts() = matrix_.timeouts;
  job.set_keep_recordings(matrix_.keep_recordings);
  if (matrix_.fleet.slurm) {
    *job.mutable_slurm() = *matrix_.fleet.slurm;
    job.set_lane(DigestOf(PlacementKeyOf(matrix_, cell)));
  }
  return job;
}

proto::Job Planning::JobOf(const PlannedJob& planned) const {
  const Cell& cell = *CellOf(planned.target.cell);
  proto::Job job = JobSettingsOf(cell);
  sources_[cell.project].SetOriginOf(job);
  job.set_id(planned.id);
  job.set_cell(cell.name.Text());
  job.set_cell_key(planned.target.cell);
  job.mutable_repeats()->Add(planned.repeats.begin(), planned.repeats.end());
  *job.mutable_pins() = PinsOf(store_, planned.target.cell);
  SetKind(job, planned.target.kind);
  job.set_forks(1);
  if (!TraitsOf(planned.target.kind).makes_repeats) job.set_keep_recordings(false);
  return job;
}

std::vector<PlannedJob> Planning::JobsOfLostWorkers(const std::vector<WorkerInfo>& infos) {
  std::vector<PlannedJob> lost;
  for (const PlannedJob& job : OpenJobs(store_)) {
    if (std::ranges::count(infos, job.worker, &WorkerInfo::worker) > 0) continue;
    const auto holder = std::ranges::find_if(infos, [&](const WorkerInfo& info) {
      return std::ranges::count(info.description.jobs(), job.id) > 0;
    });
    holder != infos.end() ? RenameWorkerOf(store_, job.id, holder->worker) : lost.push_back(job);
  }
  return lost;
}

void Planning::ExplainMissingFile(proto::Event& event) {
  if (!event.has_ended()) return;
  const std::optional<PlannedJob> job = FindJob(store_, event.job());
  const Cell* cell = job ? CellOf(job->target.cell) : nullptr;
  if (cell == nullptr) return;
  proto::AttemptEnded& ended = *event.mutable_ended();
  const std::string hint = HintAtIgnoredPath(matrix_.projects[cell->project],
                                             sources_[cell->project], ended.cause(), ended.log());
  if (hint.empty()) return;
  if (ended.outcome() == proto::AttemptEnded::OUTCOME_FAILED) {
    ended.mutable_cause()->append(hint);
  } else if (warned_of_missing_file_.insert(job->target.cell).second) {
    spdlog::warn("{}: its log reports a missing file{}", cell->name, hint);
  }
}

std::string Planning::ProjectOf(CellKey cell) const {
  const Cell* known = CellOf(cell);
  return known == nullptr ? "" : known->name.project;
}

}  // namespace hotgrid
