#include "coordinator/run/apply_matrix.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "common/text.h"
#include "coordinator/run/source_notes.h"
#include "coordinator/run/trial_setup.h"
#include "coordinator/store/history.h"
#include "coordinator/store/jobs.h"
#include "coordinator/store/workers.h"

namespace hotgrid {
namespace {

proto::Recipe RecipeToRun(const Store& store, const Matrix& matrix, const Cell& cell,
                          const ResolvedSource& source) {
  const std::optional<StoredCell> current = FindCurrentCell(store, cell.name);
  if (current && IsMeasured(*current) && !source.failure.empty() &&
      !WorkerOf(store, *current).empty()) {
    // A source that cannot be read is not known to have changed.
    return *current->recipe;
  }
  return RecipeOf(matrix, cell, source.source);
}

// The workers that have the cell's repeats or its open jobs.
std::set<std::string> WorkersOf(const Store& store, CellKey cell) {
  std::set<std::string> workers;
  if (const auto location = RepeatLocationOf(store, cell)) workers.insert(location->worker);
  if (const auto holder = JobHolderOf(store, cell)) workers.insert(holder->worker);
  return workers;
}

// A cell without repeats starts anew too. Otherwise a late result from the old worker could be
// mixed with the new worker's results.
std::vector<std::string> CellsToMove(const Store& store, const Matrix& matrix,
                                     const std::set<std::string>& from) {
  struct MoveGroup {
    std::vector<std::string> bound;
    bool is_unfinished = false;
  };
  std::map<std::string, MoveGroup> groups;
  for (const Cell& cell : matrix.cells) {
    const Project& project = matrix.projects[cell.project];
    const StoredCell stored = GetCurrentCell(store, cell.name);
    if (stored.planned == 0) continue;
    MoveGroup& group = groups[PlacementKeyOf(matrix, cell)];
    if (MissingRepeats({{}, stored.planned, stored.repeats}) > 0) {
      group.is_unfinished = true;
      if (from.contains(project.worker)) {
        project.place.Fail("this project cannot move, since its `worker` is {}", project.worker);
      }
    }
    const auto is_moved_from = [&](const std::string& worker) { return from.contains(worker); };
    if (std::ranges::any_of(WorkersOf(store, stored.key), is_moved_from))
      group.bound.push_back(cell.name);
  }
  std::vector<std::string> cells;
  for (const auto& [name, group] : groups) {
    if (group.is_unfinished) cells.insert(cells.end(), group.bound.begin(), group.bound.end());
  }
  return cells;
}

}  // namespace

void CheckRestarts(const Matrix& matrix, const Store& store, const Restarts& restarts) {
  std::vector<std::string> cells;
  for (const Cell& cell : matrix.cells) cells.push_back(cell.name);
  for (const std::string& name : restarts.cells) {
    if (std::ranges::count(cells, name) > 0) continue;
    throw InputError("--restart: the matrix has no cell \"{}\"{}", name, DidYouMean(name, cells));
  }

  if (restarts.move_from.empty()) return;
  std::vector<std::string> workers = matrix.fleet.Names();
  for (const StoredCell& cell : CurrentCells(store)) {
    std::ranges::copy(WorkersOf(store, cell.key), std::back_inserter(workers));
  }
  for (const std::string& name : restarts.move_from) {
    if (std::ranges::count(workers, name) > 0) continue;
    throw InputError("--move-from: neither the matrix nor the store has a worker \"{}\"{}", name,
                     DidYouMean(name, workers));
  }
  const auto stays = [&](const std::string& name) { return !restarts.move_from.contains(name); };
  if (std::ranges::none_of(matrix.fleet.Names(), stays)) {
    throw InputError("--move-from: the matrix has no other worker to move to");
  }
}

std::vector<std::string> ApplyMatrix(Store& store, const Matrix& matrix,
                                     const std::vector<ResolvedSource>& sources,
                                     const std::vector<std::string>& skips,
                                     const Restarts& restarts) {
  LogSources(&store, matrix, sources);
  for (const ResolvedSource& source : sources) {
    if (!source.snapshot.files.empty()) SaveFileList(store, source.snapshot);
  }
  std::vector<CellRequest> requests;
  for (const Cell& cell : matrix.cells) {
    const std::string& skip = skips[requests.size()];
    if (!skip.empty()) spdlog::info("{}: skipped: {}", cell.name, skip);
    if (!skip.empty() && std::ranges::count(restarts.cells, cell.name.Text()) > 0) {
      throw InputError("--restart: {} is skipped, so it cannot be measured", cell.name);
    }
    requests.push_back({cell.name, RecipeToRun(store, matrix, cell, sources[cell.project]),
                        AttributionOf(matrix, cell), skip.empty() ? matrix.repeats : 0, skip,
                        skip.empty() && matrix.projects[cell.project].counts_calls});
    if (const Project& project = matrix.projects[cell.project]; project.is_version()) {
      requests.back().baseline = matrix.projects[project.baseline].name;
    }
  }
  std::vector<std::string> changes;
  const auto start_anew = [&](const std::string& name, const char* why) {
    const StoredCell cell = GetCurrentCell(store, name);
    StartAnew(store, cell.key);
    changes.push_back(fmt::format("{}: starts anew{}. The store keeps {} out of sight", name, why,
                                  Count(cell.repeats.size(), "earlier repeat")));
  };
  store.Transaction([&] {
    AddRun(store, matrix.text);
    for (const ResolvedSource& source : sources) {
      if (source.ref) PinCommit(store, *source.ref, source.source.commit());
    }
    changes = PlanCells(store, requests);
    RetireOutdatedCandidates(store, matrix, sources);
    for (const std::string& name : restarts.cells) start_anew(name, ", as asked");
    if (restarts.move_from.empty()) return;
    for (const std::string& name : CellsToMove(store, matrix, restarts.move_from)) {
      start_anew(name, " on another worker");
    }
  });
  return changes;
}

// Machines made from one disk image share their id, so the host name must match too.
void RecordWorkers(Store& store, const std::vector<WorkerInfo>& infos) {
  std::vector<KnownWorker> known = KnownWorkers(store);
  store.Transaction([&] {
    for (const WorkerInfo& info : infos) {
      if (info.unavailable) continue;
      const proto::Machine& machine = info.description.machine();
      const auto was_this = [&](const KnownWorker& old) {
        return old.machine_id == machine.id() && old.hostname == machine.hostname() &&
               std::ranges::count(infos, old.name, &WorkerInfo::worker) == 0;
      };
      if (std::ranges::count(known, info.worker, &KnownWorker::name) == 0 &&
          std::ranges::count_if(known, was_this) == 1) {
        std::string& name = std::ranges::find_if(known, was_this)->name;
        spdlog::warn("{} is the machine that was called {}, and takes over its work", info.worker,
                     name);
        RenameWorker(store, std::exchange(name, info.worker), info.worker);
      }
      RecordWorker(store, {info.worker, machine.id(), machine.hostname()});
    }
  });
}

}  // namespace hotgrid
