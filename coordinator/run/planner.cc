#include "coordinator/run/planner.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <ranges>

#include "common/digest.h"
#include "common/profile/codec.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/run/pilot.h"
#include "coordinator/store/history.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {
namespace {

RequiredRuns RequiredRunsOf(const StoredCell& cell) {
  return {{cell.key}, cell.planned, cell.repeats};
}

// One that has failed is not tried again before the next `hotgrid run`.
RequiredRuns CountingRunOf(RequiredRuns of_cell, const Counting& counting) {
  of_cell.target.kind = JobKind::kCount;
  of_cell.wanted = 1;
  of_cell.stored.clear();
  if (counting.is_done || counting.has_failed_in_latest_run) of_cell.stored = {1};
  of_cell.settings_digest += fmt::format(" {}", counting.key);
  return of_cell;
}

[[noreturn]] void ThrowBoundWorkerError(const std::string& cell, const std::string& worker,
                                        const std::string& problem) {
  throw InputError(
      "{} belongs on the worker {}, {}. Put that right, or measure it anew elsewhere with "
      "`hotgrid run MATRIX --move-from {}`",
      cell, worker, problem, worker);
}

}  // namespace

Planner::Planner(Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources,
                 std::set<std::string> excluded_workers)
    : Planning(store, matrix, sources), excluded_workers_(std::move(excluded_workers)) {}

std::vector<std::vector<Planner::PlannedCell>> Planner::PlannedCellsByProject() const {
  std::vector<std::vector<PlannedCell>> projects(matrix_.projects.size());
  for (const Cell& cell : matrix_.cells) {
    StoredCell stored = GetCurrentCell(store_, cell.name);
    if (stored.planned == 0) continue;
    const std::optional<RepeatLocation> location = RepeatLocationOf(store_, stored.key);
    projects[matrix_.projects[cell.project].baseline].push_back(
        {&cell, std::move(stored), location});
  }
  return projects;
}

std::vector<Group> Planner::Groups(const std::vector<WorkerInfo>& infos,
                                   const FailureHistory& failures) {
  eligible_.clear();
  std::vector<Group> groups;
  for (std::vector<PlannedCell>& members : PlannedCellsByProject()) {
    for (const PlannedCell& member : members) {
      if (!sources_[member.planned->project].failure.empty()) unresolved_.insert(member.stored.key);
    }
    std::erase_if(members, [&](const PlannedCell& m) { return IsUnresolved(m.stored.key); });
    if (members.empty()) continue;
    const size_t project = matrix_.projects[members.front().planned->project].baseline;

    std::vector<StoredCell> cells;
    for (const PlannedCell& member : members) cells.push_back(member.stored);
    const auto pilot = ResolveForks(store_, matrix_.projects[project].name, cells, failures);
    for (size_t i = 0; i < cells.size(); ++i) members[i].stored.forks = cells[i].forks;
    if (!pilot) AssignCountingRuns(members, infos, failures);

    std::map<std::string, size_t> places;
    std::vector<std::vector<PlannedCell>> placed_together;
    for (PlannedCell& member : members) {
      const std::string key = PlacementKeyOf(matrix_, *member.planned);
      const size_t place = places.try_emplace(key, places.size()).first->second;
      placed_together.resize(places.size());
      placed_together[place].push_back(std::move(member));
    }
    for (const auto& together : placed_together)
      AddGroups(together, pilot, infos, failures, groups);
  }
  return groups;
}

CellKey Planner::BaselineKeyOf(const Cell& cell) const {
  const Project& project = matrix_.projects[cell.project];
  if (!project.is_version()) return 0;
  CellName name = cell.name;
  name.project = matrix_.projects[project.baseline].name;
  return GetCurrentCell(store_, name).key;
}

// Each goes to the first of its cells that has failed least, and whose worker can be used.
void Planner::AssignCountingRuns(std::vector<PlannedCell>& members,
                                 const std::vector<WorkerInfo>& infos,
                                 const FailureHistory& failures) const {
  const auto failures_of = [&](const PlannedCell& m) {
    return failures.FailedOn(m.stored.key).size();
  };
  std::map<CountingKey, PlannedCell*> owners;
  for (PlannedCell& member : members) {
    if (member.location &&
        (excluded_workers_.contains(member.location->worker) ||
         std::ranges::count(infos, member.location->worker, &WorkerInfo::worker) == 0)) {
      continue;
    }
    const std::optional<Counting> counting = CountingOf(store_, member.stored.key);
    if (!counting) continue;
    PlannedCell*& owner = owners[counting->key];
    if (owner != nullptr && failures_of(*owner) <= failures_of(member)) continue;
    if (owner != nullptr) owner->counting.reset();
    (owner = &member)->counting = counting;
  }
}

// One group, and another for each cell that an earlier `placement: cell` left on another worker.
void Planner::AddGroups(const std::vector<PlannedCell>& members,
                        const std::optional<RequiredRuns>& pilot,
                        const std::vector<WorkerInfo>& infos, const FailureHistory& failures,
                        std::vector<Group>& groups) {
  const auto first =
      std::ranges::find_if(members, [](const PlannedCell& m) { return m.location.has_value(); });
  Group group{.bound_worker = first != members.end()
                                  ? first->location->worker
                                  : matrix_.projects[members.front().planned->project].worker};
  std::vector<const Cell*> cells;
  std::vector<RequiredRuns> counting_runs;
  for (const auto& [planned, stored, location, counting] : members) {
    cells.push_back(planned);
    job_inputs_[stored.key] = {planned, stored.forks, *stored.recipe,
                               first != members.end() ? first->location->node : "",
                               BaselineKeyOf(*planned)};
    if (pilot && pilot->target.cell != stored.key) continue;
    RequiredRuns need = pilot ? *pilot : RequiredRunsOf(stored);
    need.settings_digest =
        fmt::format("{} {} {}", Fingerprint(JobSettingsOf(*planned)), matrix_.batch.value_or(0),
                    matrix_.fleet.seed ? std::to_string(*matrix_.fleet.seed) : "listed");
    need.name = stored.name;
    need.turns = TurnsOf(matrix_, *planned);
    need.follows_baseline = matrix_.projects[planned->project].is_version();
    need.failed_on = failures.FailedOn(stored.key);
    if (location && location->worker != group.bound_worker) {
      groups.push_back({{need}, location->worker});
      if (counting) groups.back().needs.push_back(CountingRunOf(need, *counting));
    } else {
      group.needs.push_back(need);
      if (counting) counting_runs.push_back(CountingRunOf(need, *counting));
    }
  }
  std::ranges::move(counting_runs, std::back_inserter(group.needs));
  if (group.bound_worker.empty()) group.eligible_workers = EligibleWorkers(cells, infos);
  groups.push_back(std::move(group));
}

std::set<std::string> Planner::EligibleWorkers(const std::vector<const Cell*>& cells,
                                               const std::vector<WorkerInfo>& infos) {
  std::set<std::string> eligible_workers = EligibleWorkers(*cells.front(), infos);
  for (const Cell* cell : cells | std::views::drop(1)) {
    const std::set<std::string>& also = EligibleWorkers(*cell, infos);
    std::erase_if(eligible_workers,
                  [&](const std::string& worker) { return !also.contains(worker); });
  }
  return eligible_workers;
}

const std::set<std::string>& Planner::EligibleWorkers(const Cell& cell,
                                                      const std::vector<WorkerInfo>& infos) {
  const auto [entry, is_new] = eligible_.try_emplace(RequirementsKey(matrix_, cell));
  if (!is_new) return entry->second;
  for (const WorkerInfo& info : infos) {
    if (!excluded_workers_.contains(info.worker) && MayRun(matrix_, cell, info))
      entry->second.insert(info.worker);
  }
  return entry->second;
}

void Planner::CheckPlacements(const std::vector<WorkerInfo>& infos) {
  std::set<CellKey> unfinished;
  for (const Group& group : Groups(infos, {})) {
    const auto info = std::ranges::find(infos, group.bound_worker, &WorkerInfo::worker);
    for (const RequiredRuns& need : group.needs) {
      if (MissingRepeats(need) == 0 || TraitsOf(need.target.kind).is_optional) continue;
      unfinished.insert(need.target.cell);
      const Cell& cell = *job_inputs_.at(need.target.cell).planned;
      const std::string& pin = matrix_.projects[cell.project].worker;
      if (group.bound_worker.empty()) {
        if (group.eligible_workers.empty())
          throw InputError("no other worker can run {}", cell.name);
      } else if (info == infos.end()) {
        ThrowBoundWorkerError(cell.name, group.bound_worker, "which is not in `workers`");
      } else if (!pin.empty() && pin != group.bound_worker) {
        ThrowBoundWorkerError(cell.name, group.bound_worker,
                              "and its project's `worker` is now " + pin);
      } else if (const auto problem = info->unavailable
                                          ? std::nullopt
                                          : FindMissingRequirement(matrix_, cell, *info)) {
        ThrowBoundWorkerError(cell.name, group.bound_worker, "where " + problem->reason);
      }
    }
  }

  for (const PlannedJob& job : JobsOfLostWorkers(infos)) {
    if (unfinished.contains(job.target.cell)) {
      ThrowBoundWorkerError(CellOf(job.target.cell)->name, job.worker, "which is not in `workers`");
    }
    CloseLostJob(store_, job.id);
  }
}

void Planner::FailUnresolved(
    const std::function<void(const PlannedJob&, const proto::Event&)>& observe) {
  for (const Cell& cell : matrix_.cells) {
    const std::string& cause = sources_[cell.project].failure;
    if (cause.empty()) continue;
    const RequiredRuns need = RequiredRunsOf(GetCurrentCell(store_, cell.name));
    if (MissingRepeats(need) == 0 || JobHolderOf(store_, need.target.cell)) continue;
    const PlannedJob job{
        need.target, {need.wanted}, matrix_.fleet.workers.front().name, "", RandomId()};
    proto::Event entered;
    entered.set_job(job.id);
    entered.set_attempt(1);
    entered.set_unix_ms(UnixMillisNow());
    proto::Event failed = entered;
    entered.set_sequence(1);
    entered.mutable_phase()->set_name("clone");
    failed.set_sequence(2);
    failed.mutable_ended()->set_outcome(proto::AttemptEnded::OUTCOME_FAILED);
    failed.mutable_ended()->set_cause(cause);
    failed.mutable_ended()->set_log(cause + "\n");
    failed.mutable_ended()->set_job_over(true);
    store_.Transaction([&] {
      AddJob(store_, job, /*is_detached=*/false);
      CommitEvent(store_, entered);
      CommitEvent(store_, failed);
    });
    observe(job, entered);
    observe(job, failed);
  }
}

Planner::Submission Planner::SubmissionOf(const PlannedJob& planned) const {
  const JobInputs& cell = job_inputs_.at(planned.target.cell);
  const JobKindTraits traits = TraitsOf(planned.target.kind);
  proto::Job job = JobOf(planned);
  *job.mutable_recipe() = cell.recipe;
  job.mutable_pins()->set_node(cell.node);
  if (traits.pools_forks) job.set_forks(cell.forks);
  if (traits.is_optional) job.mutable_recipe()->set_reboot(false);
  if (traits.makes_repeats && !matrix_.batch) job.set_turns(TurnsOf(matrix_, *cell.planned));
  job.set_baseline_key(cell.baseline);
  if (cell.baseline != 0 && !job.pins().has_tests()) {
    const proto::Pins baseline = PinsOf(store_, cell.baseline);
    if (baseline.has_tests()) *job.mutable_pins()->mutable_baseline_tests() = baseline.tests();
  }
  return {std::move(job), sources_[cell.planned->project].archive};
}

const Cell* Planner::CellOf(CellKey key) const {
  const auto known = job_inputs_.find(key);
  return known == job_inputs_.end() ? nullptr : known->second.planned;
}

}  // namespace hotgrid
