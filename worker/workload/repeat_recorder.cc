#include "worker/workload/repeat_recorder.h"

#include <algorithm>

namespace hotgrid {

RepeatRecorder::RepeatRecorder(const Workspace& workspace)
    : workspace_(workspace), folder_(workspace.scratch / "recordings") {
  RemoveTree(folder_);
}

Recording RepeatRecorder::NewRecording() {
  ++recordings_;
  const proto::Recipe& recipe = workspace_.job.recipe();
  return {recipe.profiler(),
          workspace_.jdk,
          LatestFolder(),
          {recipe.jvm_options().begin(), recipe.jvm_options().end()}};
}

void RepeatRecorder::Add(ProfilerResult result, const Exit& exit) {
  if (!workspace_.job.keep_recordings()) {
    result.files.clear();
    RemoveTree(LatestFolder());
  }
  pool_.Add(std::move(result));
  measurement_.seconds += exit.seconds;
  measurement_.cpu_seconds += exit.cpu_seconds;
}

Measurement RepeatRecorder::Finish(Labeller& labeller) && {
  static_cast<ProfilerResult&>(measurement_) = std::move(pool_).Finish();
  AddLostSamplesCaveat(measurement_);
  AddUnprofiledWorkCaveat(measurement_);
  measurement_.profile = labeller.Label(std::move(measurement_.profile));
  return std::move(measurement_);
}

fs::path RepeatRecorder::LatestFolder() const { return folder_ / std::to_string(recordings_); }

uint32_t ForksOf(const proto::Job& job) { return std::max(job.forks(), 1U); }

}  // namespace hotgrid
