#include "coordinator/run/trial_setup.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/digest.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "coordinator/matrix/versions.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/store/trials.h"

namespace hotgrid {
namespace {

// A round is one run of each side, whatever the matrix's `forks`.
proto::Recipe TrialRecipeOf(const Matrix& trial, const Cell& cell, const proto::Source& source) {
  proto::Recipe recipe = RecipeOf(trial, cell, source);
  recipe.set_auto_forks(false);
  recipe.set_forks(1);
  return recipe;
}

// Not of the margin or the rounds, since other ones only ask a new question of the same timings.
std::string FingerprintOf(const Candidate& candidate, const proto::Recipe& baseline,
                          const proto::Rule& rule) {
  Digest digest;
  for (const std::string& field :
       {candidate.project, candidate.version, candidate.recipe.SerializeAsString(),
        baseline.SerializeAsString(), rule.cost().SerializeAsString()}) {
    digest.AddField(field);
  }
  return digest.Finish();
}

// How many machines can judge the baseline's versions at once.
size_t MachinesFor(const Matrix& trial, const Cell& baseline,
                   const std::vector<WorkerInfo>& infos) {
  const size_t workers = std::ranges::count_if(infos, [&](const WorkerInfo& info) {
    return !info.unavailable && MayRun(trial, baseline, info);
  });
  return std::max<size_t>(workers, 1) *
         (trial.fleet.slurm ? trial.fleet.slurm->max_allocations() : 1);
}

bool NeedsLostWorker(const Store& store, const Candidate& candidate, const Matrix& trial) {
  const std::optional<LotMachine> machine = MachineOfLot(store, candidate.lot);
  if (!machine || std::ranges::count(trial.fleet.Names(), machine->worker) > 0) return false;
  proto::Rule rule = trial.rule;
  rule.set_contenders(RuleOfTrial(store).contenders());
  if (Judge(candidate.evidence, rule).verdict) return false;
  spdlog::warn("{}: starts anew, since {} is not in `workers`. The store keeps {} out of sight",
               candidate.FullName(), machine->worker,
               Count(candidate.evidence.timings.size(), "earlier round"));
  return true;
}

}  // namespace

Matrix TrialMatrixOf(const Matrix& matrix) {
  Matrix trial = matrix;
  trial.profilers = {{.name = std::string(kNoProfiler), .type = std::string(kNoProfiler)}};
  trial.cells.clear();
  trial.batch.reset();
  std::set<size_t> baselines;
  for (const Project& project : matrix.projects) {
    if (!project.is_version() || !baselines.insert(project.baseline).second) continue;
    const Project& baseline = matrix.projects[project.baseline];
    RequireMeasurable(matrix, baseline);
    const auto first = std::ranges::find(matrix.cells, project.baseline, &Cell::project);
    if (first == matrix.cells.end()) {
      project.place.Fail("`exclude` leaves {} no cell, and so no JDK to be judged on",
                         baseline.name);
    }
    Cell& cell = trial.cells.emplace_back(*first);
    cell.profiler = 0;
    cell.name.profiler = kNoProfiler;
    cell.metric = cell.name.metric = Metric::kCpu;
  }
  if (trial.cells.empty()) {
    throw InputError("there is no version to judge; give --patch or --ref, or add `versions` to {}",
                     matrix.file.filename().native());
  }
  return trial;
}

void SetUpTrial(Store& store, const Matrix& trial, const std::vector<ResolvedSource>& sources,
                const std::vector<WorkerInfo>& infos, bool restart) {
  std::vector<CandidateKey> keys;
  for (const Cell& cell : trial.cells) {
    if (!sources[cell.project].failure.empty()) continue;
    const CellRequest baseline{cell.name, TrialRecipeOf(trial, cell, sources[cell.project].source),
                               AttributionOf(trial, cell)};
    const size_t machines = MachinesFor(trial, cell, infos);
    std::vector<CellKey> lots;
    size_t added = 0;
    for (size_t i = 0; i < trial.projects.size(); ++i) {
      const Project& project = trial.projects[i];
      if (!project.is_version() || project.baseline != cell.project ||
          !sources[i].failure.empty()) {
        continue;
      }
      Candidate candidate{.project = cell.name.project,
                          .version = project.version,
                          .recipe = TrialRecipeOf(trial, cell, sources[i].source)};
      const std::string fingerprint = FingerprintOf(candidate, baseline.recipe, trial.rule);
      const std::optional<Candidate> known = FindCandidate(store, fingerprint);
      if (known && !restart && !NeedsLostWorker(store, *known, trial)) {
        keys.push_back(known->key);
        continue;
      }
      if (lots.size() < machines) lots.push_back(AddLot(store, baseline));
      candidate.lot = lots[added++ % machines];
      keys.push_back(AddCandidate(store, candidate, fingerprint));
    }
  }
  SetTrial(store, trial.rule, keys);
}

void RetireOutdatedCandidates(Store& store, const Matrix& matrix,
                              const std::vector<ResolvedSource>& sources) {
  std::map<std::string, std::string> fingerprints;
  for (size_t i = 0; i < matrix.projects.size(); ++i) {
    // A source that cannot be read is not known to have changed.
    if (!sources[i].failure.empty()) continue;
    proto::Project project = matrix.projects[i].recipe;
    *project.mutable_source() = sources[i].source;
    fingerprints[matrix.projects[i].name] = Fingerprint(project);
  }
  const auto has_changed = [&](const std::string& name, const proto::Recipe& recipe) {
    const auto now = fingerprints.find(name);
    return now != fingerprints.end() && now->second != Fingerprint(recipe.project());
  };

  const std::vector<Candidate> candidates = CurrentCandidates(store);
  std::vector<CandidateKey> kept;
  for (const Candidate& candidate : candidates) {
    if (!has_changed(candidate.FullName(), candidate.recipe) &&
        !has_changed(candidate.project, GetCell(store, candidate.lot).recipe.value())) {
      kept.push_back(candidate.key);
    }
  }
  if (kept.size() == candidates.size()) return;
  spdlog::info("{} out of date, since the project or the version has changed",
               candidates.size() - kept.size() == 1
                   ? "a verdict is"
                   : fmt::format("{} verdicts are", candidates.size() - kept.size()));
  SetTrial(store, RuleOfTrial(store), kept);
}

}  // namespace hotgrid
