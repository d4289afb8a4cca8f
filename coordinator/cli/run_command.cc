#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/cell_status.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/progress.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/experiment/dispatcher.h"
#include "coordinator/experiment/jdk_check.h"
#include "coordinator/fleet/embedded_worker.h"

namespace hotgrid {
namespace {

void RequireCells(const Matrix& matrix, const std::vector<std::string>& names) {
  std::vector<std::string> known;
  for (const Cell& cell : matrix.cells) known.push_back(cell.name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    throw InputError("--restart: the matrix has no cell \"{}\"{}", name, DidYouMean(name, known));
  }
}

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

proto::Recipe RecipeToRun(const Store& store, const Matrix& matrix, const Cell& cell,
                          const ResolvedSource& source) {
  const std::optional<StoredCell> current = FindCurrentCell(store, cell.name);
  if (current && current->recipe && !current->repeats.empty()) {
    // A source that cannot be read is not known to have changed.
    if (!source.failure.empty()) return *current->recipe;
    const proto::Source& before = current->recipe->project().source();
    if (source.source.has_snapshot() && before.snapshot() != source.source.snapshot()) {
      spdlog::info("{}: the newest file in its folder is {}", cell.name,
                   fs::proximate(source.newest_file).native());
    }
  }
  return RecipeOf(matrix, cell, source.source);
}

// Records the run, and makes the store's cells those of the matrix.
void Plan(Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources,
          const std::vector<std::string>& skips, const std::vector<std::string>& restart) {
  std::vector<CellRequest> requests;
  for (const Cell& cell : matrix.cells) {
    const std::string& skip = skips[requests.size()];
    if (!skip.empty()) spdlog::info("{}: skipped: {}", cell.name, skip);
    if (!skip.empty() && std::ranges::count(restart, cell.name) > 0) {
      throw InputError("--restart: {} is skipped, so it cannot be measured", cell.name);
    }
    requests.push_back({cell.name, RecipeToRun(store, matrix, cell, sources[cell.project]),
                        AttributionOf(matrix, cell), skip.empty() ? matrix.repeats : 0, skip});
  }
  std::vector<std::string> changes;
  store.Transaction([&] {
    AddRun(store, matrix.text);
    for (const ResolvedSource& source : sources) {
      if (source.ref) PinCommit(store, *source.ref, source.source.commit());
    }
    changes = PlanCells(store, requests);
    for (const std::string& name : restart) {
      const StoredCell cell = GetCurrentCell(store, name);
      StartAnew(store, cell.key);
      changes.push_back(fmt::format("{}: starts anew, as asked. The store keeps {} out of sight",
                                    name, Count(cell.repeats.size(), "earlier repeat")));
    }
  });
  for (const std::string& change : changes) spdlog::warn("{}", change);
}

fs::path WorkerFolder(const Store& store) { return store.RunFolder() / store.id(); }

std::vector<ResolvedSource> Measure(Store& store, const Matrix& matrix,
                                    const RunCommandOptions& options, const std::stop_token& stop) {
  EmbeddedWorker worker(WorkerFolder(store), store.id(), stop);
  std::vector<std::string> skips;
  worker.With([&](WorkerClient& client) {
    // What the last run left belongs to the cells as they were then, and its failures to that run.
    while (CollectEvent(store, client, Duration::zero(), {})) continue;
    skips = FindSkips(matrix, &store, client, /*may_install=*/true);
  });
  RequireWork(matrix, skips);

  const fs::path archives = store.RunFolder() / "sources";
  std::vector<ResolvedSource> sources = ResolveSources(store, matrix, archives, stop);
  Plan(store, matrix, sources, skips, options.restart);

  Progress progress(store, matrix);
  Dispatcher dispatcher(store, matrix, sources, EmbeddedWorker::kName,
                        std::bind_front(&Progress::Observe, &progress));
  worker.With([&](WorkerClient& client) { dispatcher.Drive(client); });
  RemoveTree(archives);
  return sources;
}

int Conclude(const Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources,
             const RunCommandOptions& options) {
  Table table{{{"cell"}, {"state"}, {"repeats"}, {"phase"}, {"reason"}}};
  std::map<std::string, std::string> first_in_state;
  for (const Cell& planned : matrix.cells) {
    const StoredCell cell = GetCurrentCell(store, planned.name);
    CellStatus status = StatusOf(store, cell);
    if (const std::string& failure = sources[planned.project].failure;
        status.state == "done" && !failure.empty()) {
      status = {"failed", "clone", failure + "; its earlier results stay"};
    }
    first_in_state.emplace(status.state, cell.name);
    table.rows.push_back(
        {cell.name, status.state, cell.repeats.size(), status.phase, status.reason});
    WarnOfClassLoading(store, cell);
  }
  Print(table, options.format, std::cout);
  std::cout.flush();

  const auto suggest = [&](const char* command, const std::string& cell, const char* purpose) {
    spdlog::info("`{}` shows {}",
                 ShellWords({"hotgrid", command, cell, "--store", fs::proximate(store.path())}),
                 purpose);
  };
  if (const auto done = first_in_state.extract("done"))
    suggest("top", done.mapped(), "hot methods");
  first_in_state.erase("skipped");
  if (first_in_state.empty()) return kExitDone;
  suggest("logs", first_in_state.begin()->second, "what went wrong; a new run tries again");
  return kExitFailed;
}

}  // namespace

int RunCommand(const RunCommandOptions& options) {
  const Matrix matrix = LoadMatrix(options.matrix);
  RequireCells(matrix, options.restart);
  const StopSignals signals;
  const fs::path path = StorePathFor(options.store, matrix.name);
  const bool is_new = !fs::exists(path);
  Store store = Store::OpenToWrite(path);
  try {
    return Conclude(store, matrix, Measure(store, matrix, options, signals.token()), options);
  } catch (const InputError&) {
    // Only the worker can tell that a JDK is missing, and it needed a store to belong to.
    if (is_new && CurrentCells(store).empty()) {
      RemoveTree(WorkerFolder(store));
      std::move(store).Discard();
    }
    throw;
  } catch (const Interrupted&) {
    InterruptAttempts(store);
    spdlog::info(
        "interrupted: the worker has stopped, and finished repeats are safe. The same "
        "command resumes{}",
        options.restart.empty() ? "" : ", if you leave out --restart");
    throw;
  }
}

}  // namespace hotgrid
