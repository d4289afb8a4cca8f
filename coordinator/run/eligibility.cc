#include "coordinator/run/eligibility.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/text.h"
#include "coordinator/store/history.h"
#include "coordinator/store/pins.h"

namespace hotgrid {
namespace {

// A message about a worker names it, unless it is the embedded one.
std::string WithWorkerName(const Matrix& matrix, const WorkerInfo& info,
                           const std::string& message) {
  return matrix.fleet.IsEmbedded() ? message : fmt::format("{}: {}", info.worker, message);
}

void CheckWorkersAcceptMatrix(const Matrix& matrix, const std::vector<WorkerInfo>& infos) {
  std::map<std::string, std::string> instances;
  std::map<std::string, std::string> machines;
  for (const WorkerInfo& info : infos) {
    if (info.unavailable) continue;
    const proto::Description& worker = info.description;
    if (!info.slurm_error.empty()) {
      matrix.fleet.slurm_place.Fail("{}", WithWorkerName(matrix, info, info.slurm_error));
    }
    if (matrix.fleet.reboot && !worker.why_no_reboot().empty()) {
      matrix.fleet.reboot_place.Fail("the worker {} cannot reboot: {}", info.worker,
                                     worker.why_no_reboot());
    }
    if (const auto [other, is_new] = instances.emplace(worker.instance(), info.worker); !is_new) {
      throw InputError("the workers {} and {} are one and the same; remove one", other->second,
                       info.worker);
    }
    if (const auto [other, is_new] = machines.emplace(worker.machine().id(), info.worker);
        !is_new) {
      spdlog::warn("{} and {} seem to share a machine, so their jobs will disturb each other",
                   other->second, info.worker);
    }
  }
}

std::string WhyUnsuitedByVersion(const Matrix& matrix, const Cell& cell) {
  return WhyUnsuited(matrix.profilers[cell.profiler].type, cell.metric,
                     matrix.jdks[cell.jdk].request.major());
}

// Where the store has placed a cell.
struct StoredPlacement {
  // The worker with repeats or jobs of this cell, or of a cell that must share its worker.
  std::string worker;
  std::string last_skip;
};

std::vector<StoredPlacement> StoredPlacements(const Matrix& matrix, const Store* store) {
  std::vector<StoredPlacement> placements(matrix.cells.size());
  if (store == nullptr) return placements;
  std::map<std::string, std::string> of_group;
  const auto key_of = [&](size_t i) { return PlacementKeyOf(matrix, matrix.cells[i]); };
  for (size_t i = 0; i < placements.size(); ++i) {
    const std::optional<StoredCell> stored = FindCurrentCell(*store, matrix.cells[i].name);
    if (!stored) continue;
    placements[i] = {WorkerOf(*store, *stored), stored->skip_reason};
    if (!placements[i].worker.empty()) of_group[key_of(i)] = placements[i].worker;
  }
  for (size_t i = 0; i < placements.size(); ++i) {
    if (placements[i].worker.empty()) placements[i].worker = of_group[key_of(i)];
  }
  return placements;
}

// The available workers decide, so that an unavailable one does not delay their projects.
std::string WhySkipped(const Matrix& matrix, const Cell& cell,
                       const std::vector<WorkerInfo>& infos) {
  bool has_unavailable = false;
  std::string unsuited;
  std::optional<MissingRequirement> missing;
  for (const WorkerInfo& info : infos) {
    if (IsPinnedElsewhere(matrix, cell, info)) continue;
    has_unavailable = has_unavailable || info.unavailable;
    if (info.unavailable) continue;
    const std::optional<MissingRequirement> problem = FindMissingRequirement(matrix, cell, info);
    if (!problem) return "";
    if (!problem->place) unsuited = problem->reason;
    if (problem->place && !missing)
      missing = {WithWorkerName(matrix, info, problem->reason), problem->place};
  }
  if (!unsuited.empty()) return unsuited;
  if (!has_unavailable) missing->place->Fail("{}", missing->reason);
  return WhyUnsuitedByVersion(matrix, cell);
}

std::string WhySkipped(const Matrix& matrix, const Cell& cell, const std::vector<WorkerInfo>& infos,
                       const StoredPlacement& placement) {
  const auto bound_worker = std::ranges::find(infos, placement.worker, &WorkerInfo::worker);
  if (bound_worker == infos.end() || IsPinnedElsewhere(matrix, cell, *bound_worker)) {
    return WhySkipped(matrix, cell, infos);
  }
  if (bound_worker->unavailable)
    return placement.last_skip.empty() ? WhyUnsuitedByVersion(matrix, cell) : placement.last_skip;
  const std::optional<MissingRequirement> problem =
      FindMissingRequirement(matrix, cell, *bound_worker);
  return problem && !problem->place ? problem->reason : WhySkipped(matrix, cell, infos);
}

void RequireWorkerForEachProject(const Matrix& matrix, const std::vector<WorkerInfo>& infos,
                                 const std::vector<std::string>& skips) {
  // For each project, the workers that cannot run one of its cells, with the first such cell.
  std::vector<std::map<std::string, std::string>> ineligible(matrix.projects.size());
  std::map<std::string, std::vector<std::string>> ineligible_by_requirements;
  for (size_t i = 0; i < matrix.cells.size(); ++i) {
    const Cell& cell = matrix.cells[i];
    if (!skips[i].empty()) continue;
    const auto [entry, is_new] =
        ineligible_by_requirements.try_emplace(RequirementsKey(matrix, cell));
    for (const WorkerInfo& info : infos) {
      if (is_new && !MayRun(matrix, cell, info)) entry->second.push_back(info.worker);
    }
    for (const std::string& worker : entry->second)
      ineligible[cell.project].emplace(worker, cell.name);
  }
  for (size_t project = 0; project < ineligible.size(); ++project) {
    if (ineligible[project].size() < infos.size()) continue;
    std::vector<std::string> gaps;
    for (const auto& [worker, cell] : ineligible[project])
      gaps.push_back(fmt::format("{} cannot run {}", worker, cell));
    matrix.projects[project].place.Fail(
        "no one worker has the JDKs and profilers for all cells of this project ({}); install "
        "them, or give up comparing its cells with `placement: cell`",
        Join(gaps, ", "));
  }
}

}  // namespace

std::optional<MissingRequirement> FindMissingRequirement(const Matrix& matrix, const Cell& cell,
                                                         const WorkerInfo& info) {
  const NamedJdk& named = matrix.jdks[cell.jdk];
  const proto::JdkAnswer& answer = info.JdkAnswerFor(named.request);
  if (answer.has_why_missing()) return MissingRequirement{answer.why_missing(), named.place};
  if (const Project& project = matrix.projects[cell.project]; project.build_jdk_place) {
    const proto::JdkAnswer& builder = info.JdkAnswerFor(project.recipe.build().jdk());
    if (builder.has_why_missing())
      return MissingRequirement{builder.why_missing(), project.build_jdk_place};
  }

  // A JDK that could not be probed yet is judged by its version alone.
  const NamedProfiler& profiler = matrix.profilers[cell.profiler];
  const std::string reason = WhyUnsuited(
      profiler.type, cell.metric, answer.has_jdk() ? answer.jdk().major() : named.request.major());
  if (!reason.empty()) return MissingRequirement{reason};
  for (const auto& [probe, place] : {std::pair(ProfilerProbeOf(matrix, cell), profiler.place),
                                     {OptionsProbeOf(matrix, cell), matrix.jvms[cell.jvm].place}}) {
    const proto::ProbeResult* result = info.ProbeResultFor(named.request, probe);
    if (result == nullptr) continue;
    if (result->outcome() == proto::ProbeResult::OUTCOME_UNSUITED)
      return MissingRequirement{result->reason()};
    if (result->outcome() == proto::ProbeResult::OUTCOME_LACKING)
      return MissingRequirement{result->reason(), place};
  }
  return std::nullopt;
}

bool IsPinnedElsewhere(const Matrix& matrix, const Cell& cell, const WorkerInfo& info) {
  const std::string& pin = matrix.projects[cell.project].worker;
  return !pin.empty() && pin != info.worker;
}

bool MayRun(const Matrix& matrix, const Cell& cell, const WorkerInfo& info) {
  if (IsPinnedElsewhere(matrix, cell, info)) return false;
  if (info.unavailable) return true;
  if (matrix.fleet.reboot && !info.description.why_no_reboot().empty()) return false;
  return info.slurm_error.empty() && !FindMissingRequirement(matrix, cell, info);
}

std::string RequirementsKey(const Matrix& matrix, const Cell& cell) {
  const Project& project = matrix.projects[cell.project];
  return fmt::format("{} {} {} {} {} {} {}", cell.profiler, cell.jdk, NameOf(cell.metric), cell.jvm,
                     project.worker, project.build_jdk_place.has_value(),
                     project.recipe.build().jdk().SerializeAsString());
}

std::vector<std::string> FindSkips(const Matrix& matrix, const std::vector<WorkerInfo>& infos,
                                   const Store* store,
                                   const std::set<std::string>& excluded_workers) {
  CheckWorkersAcceptMatrix(matrix, infos);
  std::vector<std::string> skips;
  for (const StoredPlacement& placement : StoredPlacements(matrix, store)) {
    skips.push_back(
        WhySkipped(matrix, matrix.cells[skips.size()], infos,
                   excluded_workers.contains(placement.worker) ? StoredPlacement() : placement));
  }
  if (!matrix.fleet.by_cell) RequireWorkerForEachProject(matrix, infos, skips);
  return skips;
}

void RequireWork(const Matrix& matrix, const std::vector<std::string>& skips) {
  if (skips.empty() || std::ranges::count(skips, "") > 0) return;
  throw InputError("nothing is left to run, since every cell is skipped. {}: {}",
                   matrix.cells.front().name, skips.front());
}

// Readers assume that cells with the same JDK in their names ran on the same build.
void WarnOfReplacedJdks(const Matrix& matrix, const Store& store,
                        const std::vector<WorkerInfo>& infos) {
  for (const StoredCell& cell : CurrentCells(store)) {
    const std::optional<RepeatLocation> location = RepeatLocationOf(store, cell.key);
    if (!location) continue;
    const auto info = std::ranges::find(infos, location->worker, &WorkerInfo::worker);
    const std::string request = cell.recipe->jdk().SerializeAsString();
    if (info == infos.end() || !info->jdks.contains(request)) continue;
    const std::string& now = info->jdks.at(request).jdk().build();
    const std::string pinned = PinsOf(store, cell.key).setup().jdk().build();
    const auto named = std::ranges::find_if(matrix.jdks, [&](const NamedJdk& jdk) {
      return jdk.request.SerializeAsString() == request;
    });
    if (now.empty() || now == pinned || named == matrix.jdks.end()) continue;
    spdlog::warn(
        "{} was measured on {}, and the JDK \"{}\" is now {}. New cells will differ from it, and "
        "it takes no more repeats until that build is back or you --restart it",
        cell.name, pinned, named->name, now);
  }
}

}  // namespace hotgrid
