#include "coordinator/cli/measuring.h"

#include <spdlog/spdlog.h>

#include "common/explain.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/progress.h"
#include "coordinator/cli/report_commands.h"
#include "coordinator/cli/trial_progress.h"
#include "coordinator/fleet/grpc/connect.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/run/own_files.h"
#include "coordinator/run/planner.h"
#include "coordinator/run/run_loop.h"
#include "coordinator/run/trial_planner.h"
#include "coordinator/run/trial_setup.h"

namespace hotgrid {
namespace {

std::string DescribeRemainingJobs(const Store& store, const Matrix& matrix) {
  if (!matrix.fleet.IsDetached()) return "the worker has stopped, and finished repeats are safe";
  if (OpenJobs(store).empty()) return "the workers have no jobs, and finished repeats are safe";
  return fmt::format(
      "{}; `hotgrid cancel` would end that",
      matrix.fleet.IsEmbedded()
          ? "submitted allocations carry on and keep their results, and no more are submitted"
          : "the workers carry on with their jobs, and keep the results");
}

std::vector<ResolvedSource> ArchiveSources(const Store& store, const Matrix& matrix,
                                           const std::stop_token& stop) {
  RemoveTree(store.SourcesFolder());
  fs::create_directories(store.SourcesFolder());
  RecordOutputs(store.path(), PatchFilesOf(matrix));
  return ResolveSources(matrix, {&store, store.SourcesFolder(), stop});
}

void Dispatch(Store& store, const Matrix& matrix, Planning& planner, Fleet& fleet,
              const std::vector<WorkerInfo>& infos, const EventObserver& observe) {
  Dispatcher dispatcher(store, matrix, planner, infos, observe);
  try {
    RunDispatcher(matrix, dispatcher, fleet);
  } catch (const Interrupted&) {
    if (const size_t jobs = dispatcher.UndeliveredJobs(); jobs > 0 && matrix.fleet.IsDetached()) {
      spdlog::warn("{} had not reached a worker yet, and must wait for the next run",
                   Count(jobs, "job"));
    }
    throw;
  }
  RemoveTree(store.SourcesFolder());
}

}  // namespace

void WithStoreToWrite(const fs::path& path, const Matrix& matrix, bool has_restart,
                      const std::function<void(Store&, const std::stop_token&)>& work) {
  const StopSignals signals;
  Store store = Store::OpenToWrite(path);
  try {
    store.ReportingReplacement([&] { work(store, signals.token()); });
  } catch (const Error&) {
    // Only a worker can tell that a JDK is missing, and it needed a store to belong to.
    std::move(store).DiscardIfNewAndEmpty();
    throw;
  } catch (const Interrupted&) {
    spdlog::info("interrupted: {}. The same command resumes{}",
                 DescribeRemainingJobs(store, matrix),
                 has_restart ? ", if you leave out --restart" : "");
    try {
      InterruptAttempts(store);
    } catch (const CannotStore& error) {
      spdlog::debug("{}", error.what());
    }
    throw;
  }
}

std::vector<ResolvedSource> MeasureCells(Store& store, const Matrix& planned,
                                         const Matrix& measured, const Restarts& restarts,
                                         const std::stop_token& stop) {
  Fleet fleet = MakeFleet(planned.fleet, store.id(), store.WorkerFolder(), stop);
  const std::vector<WorkerInfo> infos = WaitForWorkers(planned, store, fleet);
  RecordWorkers(store, infos);
  CheckRestarts(planned, store, restarts);
  const std::vector<std::string> skips = FindSkips(planned, infos, &store, restarts.move_from);
  RequireWork(planned, skips);
  WarnOfReplacedJdks(planned, store, infos);

  std::vector<ResolvedSource> sources = ArchiveSources(store, planned, stop);
  Planner planner(store, measured, sources, restarts.move_from);
  // A run that is refused restarts nothing.
  store.Transaction([&] {
    const std::vector<std::string> changes = ApplyMatrix(store, planned, sources, skips, restarts);
    planner.CheckPlacements(infos);
    for (const std::string& change : changes) spdlog::warn("{}", change);
  });

  ProgressDisplay progress(store, measured);
  const EventObserver observe = std::bind_front(&ProgressDisplay::Observe, &progress);
  planner.FailUnresolved(observe);
  try {
    Dispatch(store, measured, planner, fleet, infos, observe);
  } catch (const Interrupted&) {
    progress.LogSlowTests();
    throw;
  }
  return sources;
}

std::vector<ResolvedSource> JudgeVersions(Store& store, const Matrix& planned, const Matrix& trial,
                                          bool restart, const std::stop_token& stop) {
  Fleet fleet = MakeFleet(trial.fleet, store.id(), store.WorkerFolder(), stop);
  const std::vector<WorkerInfo> infos = WaitForWorkers(trial, store, fleet);
  RecordWorkers(store, infos);
  RequireWork(trial, FindSkips(trial, infos, nullptr));

  std::vector<ResolvedSource> sources = ArchiveSources(store, trial, stop);
  // No profiler has been probed, so a cell stays skipped or not, as it was.
  std::vector<std::string> skips;
  for (const Cell& cell : planned.cells)
    skips.push_back(GetCurrentCell(store, cell.name).skip_reason);
  store.Transaction([&] {
    const std::vector<std::string> changes = ApplyMatrix(store, planned, sources, skips, {});
    SetUpTrial(store, trial, sources, infos, restart);
    for (const std::string& change : changes) spdlog::warn("{}", change);
  });

  TrialPlanner planner(store, trial, sources, infos);
  TrialProgress progress(store, trial);
  Dispatch(store, trial, planner, fleet, infos,
           std::bind_front(&TrialProgress::Observe, &progress));
  return sources;
}

void WriteReportAfterRun(const fs::path& store) {
  try {
    ReportCommand({.store = store});
  } catch (const std::exception& error) {
    spdlog::warn("the results are safe, but the report was not written: {}", Explain(error));
  }
}

}  // namespace hotgrid
