#include <spdlog/spdlog.h>

#include <iostream>
#include <map>

#include "common/explain.h"
#include "common/process.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/progress.h"
#include "coordinator/cli/report_commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/fleet/grpc/connect.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/results/validity.h"
#include "coordinator/run/apply_matrix.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/run/run_loop.h"
#include "coordinator/store/scores.h"

namespace hotgrid {
namespace {

std::vector<ResolvedSource> ResolveSources(const Store& store, const Matrix& matrix,
                                           const fs::path& archives, const std::stop_token& stop) {
  RemoveTree(archives);
  fs::create_directories(archives);
  std::vector<ResolvedSource> sources;
  for (const Project& project : matrix.projects) {
    const fs::path archive = archives / fmt::format("{}.tar", sources.size());
    sources.push_back(ResolveSource(matrix, project, {&store, archive, stop}));
  }
  return sources;
}

std::vector<ResolvedSource> Measure(Store& store, const Matrix& matrix, const Restarts& restarts,
                                    const std::stop_token& stop) {
  Fleet fleet = MakeFleet(matrix.fleet, store.id(), store.WorkerFolder(), stop);
  const std::vector<WorkerInfo> infos = WaitForWorkers(matrix, store, fleet);
  RecordWorkers(store, infos);
  CheckRestarts(matrix, store, restarts);
  const std::vector<std::string> skips = FindSkips(matrix, infos, &store, restarts.move_from);
  RequireWork(matrix, skips);
  WarnOfReplacedJdks(matrix, store, infos);

  const fs::path archives = store.SourcesFolder();
  std::vector<ResolvedSource> sources = ResolveSources(store, matrix, archives, stop);
  Planner planner(store, matrix, sources, restarts.move_from);
  // A run that is refused restarts nothing.
  store.Transaction([&] {
    const std::vector<std::string> changes = ApplyMatrix(store, matrix, sources, skips, restarts);
    planner.CheckPlacements(infos);
    for (const std::string& change : changes) spdlog::warn("{}", change);
  });

  ProgressDisplay progress(store, matrix);
  const EventObserver observe = std::bind_front(&ProgressDisplay::Observe, &progress);
  planner.FailUnresolved(observe);
  Dispatcher dispatcher(store, matrix, planner, infos, observe);
  try {
    RunDispatcher(matrix, dispatcher, fleet);
  } catch (const Interrupted&) {
    progress.LogSlowTests();
    if (const size_t jobs = dispatcher.UndeliveredJobs(); jobs > 0 && matrix.fleet.IsDetached()) {
      spdlog::warn("{} had not reached a worker yet, and must wait for the next run",
                   Count(jobs, "job"));
    }
    throw;
  }
  RemoveTree(archives);
  return sources;
}

bool FailsTheRun(CellState state) {
  switch (state) {
    case CellState::kDone:
    case CellState::kSkipped:
      return false;
    case CellState::kPending:
    case CellState::kRunning:
    case CellState::kFailed:
    case CellState::kUnplanned:
    case CellState::kImported:
      break;
  }
  return true;
}

int PrintRunSummary(const Store& store, const Matrix& matrix,
                    const std::vector<ResolvedSource>& sources, Format format, std::ostream& out) {
  Table table{{{"cell"}, {"state"}, {"repeats"}, {"phase"}, {"reason"}}};
  // By the name of the state, so that "failed" comes first.
  std::map<std::string, std::string> first_incomplete;
  std::string with_lists;
  std::string with_scores;
  for (const Cell& planned : matrix.cells) {
    const StoredCell cell = GetCurrentCell(store, planned.name);
    CellStatus status = StatusOf(store, cell);
    if (const std::string& failure = sources[planned.project].failure;
        (status.state == CellState::kDone || status.state == CellState::kPending) &&
        !failure.empty()) {
      status = {CellState::kFailed, "clone", failure + "; its earlier results stay"};
    }
    if (status.state == CellState::kPending && status.reason.empty()) {
      status.reason = "no worker that can run it is there";
    }
    if (FailsTheRun(status.state)) first_incomplete.emplace(NameOf(status.state), cell.name);
    if (status.state == CellState::kDone) {
      if (with_lists.empty() && !IsUnprofiled(cell)) with_lists = cell.name;
      if (with_scores.empty() && !ReadScores(store, cell.key).empty()) with_scores = cell.name;
    }
    table.rows.push_back(
        {cell.name, NameOf(status.state), cell.repeats.size(), status.phase, status.reason});
    LogWarningsAfterRun(store, cell);
    if (const size_t left_out = TestOutcomesOf(store, cell).left_out.size()) {
      spdlog::info("{}: {} left out; the report and the view `left_out_tests` say why", cell.name,
                   Count(left_out, "test"));
    }
  }
  Print(table, format, out);
  out.flush();

  const auto suggest = [&](const char* command, const std::string& cell, const char* purpose) {
    spdlog::info("`{}` shows {}",
                 ShellWords({"hotgrid", command, cell, "--store", fs::proximate(store.path())}),
                 purpose);
  };
  if (!with_lists.empty()) suggest("top", with_lists, "hot methods");
  if (!with_scores.empty()) suggest("scores", with_scores, "scores");
  if (first_incomplete.empty()) return kExitDone;
  suggest("logs", first_incomplete.begin()->second, "what went wrong; a new run tries again");
  return kExitFailed;
}

std::string DescribeRemainingJobs(const Store& store, const Matrix& matrix) {
  if (!matrix.fleet.IsDetached()) return "the worker has stopped, and finished repeats are safe";
  if (OpenJobs(store).empty()) return "the workers have no jobs, and finished repeats are safe";
  return fmt::format(
      "{}; `hotgrid cancel` would end that",
      matrix.fleet.IsEmbedded()
          ? "submitted allocations carry on and keep their results, and no more are submitted"
          : "the workers carry on with their jobs, and keep the results");
}

int MeasureAndSummarise(const Matrix& matrix, const fs::path& path,
                        const RunCommandOptions& options, std::ostream& out) {
  const Restarts restarts{options.restart, {options.move_from.begin(), options.move_from.end()}};
  const StopSignals signals;
  Store store = Store::OpenToWrite(path);
  try {
    return PrintRunSummary(store, matrix, Measure(store, matrix, restarts, signals.token()),
                           options.format, out);
  } catch (const Error&) {
    // Only a worker can tell that a JDK is missing, and it needed a store to belong to.
    std::move(store).DiscardIfNewAndEmpty();
    throw;
  } catch (const Interrupted&) {
    const char* flags = restarts.cells.empty() ? "" : ", if you leave out --restart";
    spdlog::info("interrupted: {}. The same command resumes{}",
                 DescribeRemainingJobs(store, matrix), flags);
    try {
      InterruptAttempts(store);
    } catch (const CannotStore& error) {
      spdlog::debug("{}", error.what());
    }
    throw;
  }
}

}  // namespace

int RunCommand(const RunCommandOptions& options) { return RunMatrix(options, std::cout); }

int RunMatrix(const RunCommandOptions& options, std::ostream& out) {
  const Matrix matrix = LoadMatrix(options.matrix);
  const fs::path store = StorePathFor(options.store, matrix.name);
  const int status = MeasureAndSummarise(matrix, store, options, out);
  if (options.no_report) return status;
  try {
    ReportCommand({.store = store});
  } catch (const std::exception& error) {
    spdlog::warn("the results are safe, but the report was not written: {}", Explain(error));
  }
  return status;
}

}  // namespace hotgrid
