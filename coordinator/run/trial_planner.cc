#include "coordinator/run/trial_planner.h"

#include <algorithm>

#include "common/digest.h"
#include "common/snapshot.h"
#include "common/trial/sequential.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {
namespace {

// Whether it is to be timed itself, or has been.
bool IsContender(const Candidate& candidate) {
  const analysis::Evidence& evidence = candidate.evidence;
  return evidence.screening && evidence.screening->outcome() == proto::Screening::OUTCOME_PASSES &&
         evidence.twin.empty();
}

bool NeedsRounds(const Candidate& candidate, const proto::Rule& rule) {
  if (!IsContender(candidate) || candidate.evidence.failure) return false;
  SequentialTest test(rule);
  for (const proto::Timing& timing : candidate.evidence.timings) {
    test.Add(timing.baseline_cost(), timing.version_cost());
  }
  return !test.IsOver();
}

}  // namespace

TrialPlanner::TrialPlanner(Store& store, const Matrix& trial,
                           const std::vector<ResolvedSource>& sources,
                           const std::vector<WorkerInfo>& infos)
    : Planning(store, trial, sources) {
  for (size_t i = 0; i < trial.projects.size(); ++i) projects_[trial.projects[i].name] = i;
  for (const auto& [key, candidates] : CandidatesByLot()) {
    Lot& lot = lots_[key];
    lot.baseline =
        &*std::ranges::find(trial.cells, projects_.at(candidates.front().project), &Cell::project);
    WriteArchive(key, candidates, lot);
  }
  for (const PlannedJob& job : JobsOfLostWorkers(infos)) CloseLostJob(store, job.id);
}

std::map<CellKey, TrialPlanner::Candidates> TrialPlanner::CandidatesByLot() const {
  std::map<CellKey, Candidates> lots;
  for (Candidate& candidate : CurrentCandidates(store_)) {
    lots[candidate.lot].push_back(std::move(candidate));
  }
  for (auto& [key, candidates] : lots) std::ranges::sort(candidates, {}, &Candidate::number);
  return lots;
}

const ResolvedSource& TrialPlanner::SourceOf(const Candidate& candidate) const {
  return sources_[projects_.at(candidate.FullName())];
}

// A job has one archive, so this one holds the baseline's and those of other refs.
void TrialPlanner::WriteArchive(CellKey key, const Candidates& candidates, Lot& lot) const {
  const ResolvedSource& baseline = sources_[lot.baseline->project];
  if (baseline.archive.empty()) return;
  std::map<std::string, fs::path> parts = {{baseline.archive_digest, baseline.archive}};
  for (const Candidate& candidate : candidates) {
    parts.emplace(SourceOf(candidate).archive_digest, SourceOf(candidate).archive);
  }
  std::string name;
  for (const auto& [digest, file] : parts) name += digest;
  lot.archive = store_.SourcesFolder() / DigestOf(name);
  if (!fs::exists(lot.archive)) {
    const fs::path folder = store_.SourcesFolder() / fmt::format("lot-{}", key);
    fs::create_directories(folder);
    for (const auto& [digest, file] : parts) fs::copy_file(file, folder / digest);
    TakeSnapshot(folder, [](auto&, auto&) { return false; }, lot.archive);
    RemoveTree(folder);
  }
  lot.archive_digest = DigestOfFile(lot.archive);
}

// A number that is no longer in the trial counts as done.
RequiredRuns TrialPlanner::ScreeningOf(CellKey lot, const Candidates& candidates) {
  RequiredRuns need{{lot, JobKind::kScreen}, candidates.back().number};
  std::set<uint32_t> missing;
  for (const Candidate& candidate : candidates) {
    need.settings_digest += fmt::format("{} ", candidate.number);
    if (!candidate.evidence.screening) missing.insert(candidate.number);
  }
  for (uint32_t number = 1; number <= need.wanted; ++number) {
    if (!missing.contains(number)) need.stored.push_back(number);
  }
  return need;
}

RequiredRuns TrialPlanner::TimingOf(CellKey lot, const Candidates& candidates) const {
  const proto::Rule rule = RuleOfTrial(store_);
  RequiredRuns need{{lot, JobKind::kTime}, 1, {1}, rule.SerializeAsString()};
  for (const Candidate& candidate : candidates) {
    if (IsContender(candidate)) need.settings_digest += fmt::format(" {}", candidate.number);
    if (NeedsRounds(candidate, rule)) need.stored.clear();
  }
  return need;
}

std::vector<Group> TrialPlanner::Groups(const std::vector<WorkerInfo>& infos,
                                        const FailureHistory& failures) {
  const std::map<CellKey, Candidates> lots = CandidatesByLot();
  std::vector<Group> groups;
  bool is_screening = false;
  for (const auto& [key, candidates] : lots) {
    const RequiredRuns need = ScreeningOf(key, candidates);
    // A lot that has failed does not hold up the others.
    is_screening |= MissingRepeats(need) > 0 && failures.FailedOn(key).empty();
    groups.push_back({{need}});
  }

  for (Group& group : groups) {
    const CellKey key = group.needs.front().target.cell;
    const Cell& baseline = *CellOf(key);
    if (!is_screening) group.needs.push_back(TimingOf(key, lots.at(key)));
    for (RequiredRuns& need : group.needs) {
      need.settings_digest = DigestOf(need.settings_digest + Fingerprint(JobSettingsOf(baseline)));
      need.failed_on = failures.FailedOn(key);
    }
    const std::optional<LotMachine> machine = MachineOfLot(store_, key);
    group.bound_worker = machine ? machine->worker : matrix_.projects[baseline.project].worker;
    for (const WorkerInfo& info : infos) {
      if (MayRun(matrix_, baseline, info)) group.eligible_workers.insert(info.worker);
    }
  }
  return groups;
}

TrialPlanner::Submission TrialPlanner::SubmissionOf(const PlannedJob& planned) const {
  const CellKey key = planned.target.cell;
  const Lot& lot = lots_.at(key);
  proto::Job job = JobOf(planned);
  *job.mutable_recipe() = GetCell(store_, key).recipe.value();
  if (job.has_slurm()) job.set_lane(DigestOf(fmt::format("lot {}", key)));
  if (const std::optional<LotMachine> machine = MachineOfLot(store_, key)) {
    *job.mutable_pins()->mutable_setup() = machine->setup;
    job.mutable_pins()->set_node(machine->setup.machine().node());
  }
  proto::Lot& message = *job.mutable_lot();
  *message.mutable_rule() = RuleOfTrial(store_);
  if (job.has_archive()) {
    message.set_baseline_archive(job.archive());
    job.set_archive(lot.archive_digest);
  }

  const bool is_timing = planned.target.kind == JobKind::kTime;
  const std::map<CellKey, Candidates> lots = CandidatesByLot();
  for (const Candidate& candidate : lots.at(key)) {
    const analysis::Evidence& evidence = candidate.evidence;
    if (is_timing ? !NeedsRounds(candidate, message.rule())
                  : !std::ranges::binary_search(planned.repeats, candidate.number)) {
      continue;
    }
    proto::Lot::Candidate& entry = *message.add_candidates();
    entry.set_number(candidate.number);
    entry.set_name(candidate.FullName());
    *entry.mutable_source() = candidate.recipe.project().source();
    entry.set_archive(SourceOf(candidate).archive_digest);
    if (!is_timing) continue;
    *entry.mutable_covering_tests() = evidence.screening->covering_tests();
    entry.mutable_timings()->Add(evidence.timings.begin(), evidence.timings.end());
  }
  return {std::move(job), lot.archive};
}

const Cell* TrialPlanner::CellOf(CellKey key) const {
  const auto lot = lots_.find(key);
  return lot == lots_.end() ? nullptr : lot->second.baseline;
}

}  // namespace hotgrid
