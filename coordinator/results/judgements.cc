#include "coordinator/results/judgements.h"

#include <algorithm>
#include <cmath>

#include "coordinator/analysis/settings.h"

namespace hotgrid {
namespace {

bool HasListsOf(const StoredCell& cell, const proto::Recipe& judged) {
  return HasLists(cell) && IsMeasured(cell) &&
         Fingerprint(cell.recipe->project()) == Fingerprint(judged.project());
}

// `cells` are the version's. It prefers the time on the processor.
std::optional<Explanation> ExplanationOf(const Store& store, const Candidate& candidate,
                                         std::vector<StoredCell> cells) {
  std::ranges::stable_partition(cells, [](auto& cell) { return cell.name.metric == Metric::kCpu; });
  for (const StoredCell& version : cells) {
    CellName name = version.name;
    name.project = candidate.project;
    const std::optional<StoredCell> baseline = FindCurrentCell(store, name);
    if (!baseline || !HasListsOf(version, candidate.recipe) ||
        !HasListsOf(*baseline, GetCell(store, candidate.lot).recipe.value())) {
      continue;
    }
    const ListChanges changes = ListChangesOf(LoadCell(store, *baseline), LoadCell(store, version),
                                              analysis::kStudyPersistence);
    return Explanation{name, version.name, ChangedMethodsOf(changes),
                       CallChangesOf({store, *baseline}, {store, version})};
  }
  return std::nullopt;
}

}  // namespace

bool JudgedVersion::differs_in_speed() const {
  return judgement.verdict == analysis::VersionVerdict::kFaster ||
         judgement.verdict == analysis::VersionVerdict::kSlower;
}

std::vector<JudgedVersion> JudgedVersionsOf(const Store& store) {
  std::vector<Candidate> candidates = CurrentCandidates(store);
  if (candidates.empty()) return {};
  std::map<std::string, std::vector<StoredCell>> cells_of;
  for (const StoredCell& cell : CurrentCells(store)) cells_of[cell.name.project].push_back(cell);

  const proto::Rule rule = RuleOfTrial(store);
  std::vector<JudgedVersion> versions;
  for (Candidate& candidate : candidates) {
    analysis::Judgement judgement = Judge(candidate.evidence, rule);
    versions.push_back({std::move(candidate), std::move(judgement)});
    JudgedVersion& version = versions.back();
    if (!version.differs_in_speed()) continue;
    version.explanation =
        ExplanationOf(store, version.candidate, cells_of[version.candidate.FullName()]);
  }
  return versions;
}

std::vector<const JudgedVersion*> ByNotability(const std::vector<JudgedVersion>& versions) {
  std::vector<const JudgedVersion*> sorted;
  for (const JudgedVersion& version : versions) sorted.push_back(&version);
  std::ranges::stable_sort(sorted, {}, [](const JudgedVersion* version) {
    const analysis::Judgement& judgement = version->judgement;
    return std::tuple(!judgement.verdict, judgement.verdict,
                      judgement.whole ? -std::abs(std::log(judgement.whole->value)) : 0);
  });
  return sorted;
}

const JudgedVersion* VersionExplainedBy(const CellName& first, const CellName& second,
                                        const std::vector<JudgedVersion>& versions) {
  for (const JudgedVersion& version : versions) {
    const std::optional<Explanation>& why = version.explanation;
    if (why && why->baseline == first && why->version == second) return &version;
  }
  return nullptr;
}

}  // namespace hotgrid
