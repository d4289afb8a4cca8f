#include "coordinator/results/pair_summary.h"

#include <algorithm>
#include <cmath>

#include "coordinator/analysis/sampling.h"

namespace hotgrid {
namespace {

RankingVerdict RankingVerdictOf(const analysis::Figure& overlap, const ListChanges& changes) {
  // A high overlap may still hide that the two hottest methods have changed places.
  const bool overlaps = overlap && *overlap >= analysis::kStableOverlap &&
                        changes.ranking_result != RankingTestResult::kDifferent;
  if (overlaps || changes.hot_methods_agree) {
    return RankingVerdict::kAgree;
  }
  switch (changes.ranking_result) {
    case RankingTestResult::kUndefined:
    case RankingTestResult::kTooFewRepeats:
      return RankingVerdict::kUntested;
    case RankingTestResult::kWithinNoise:
      return RankingVerdict::kUnclear;
    case RankingTestResult::kMinorDifferences:
      return RankingVerdict::kAgree;
    case RankingTestResult::kDifferent:
      break;
  }
  return RankingVerdict::kDisagree;
}

CostChange CostChangeOf(const analysis::Shift& weight) {
  if (weight.before == 0) return {.rose = true};
  return {weight.change() > 0, std::abs(weight.change() / weight.before)};
}

// Empty if every method that changed at all was tested.
std::string WhyChangeIsUntested(const ListChanges& changes) {
  if (!changes.methods) return changes.methods.reason();
  std::string reason;
  for (const analysis::MethodChange& method : *changes.methods) {
    const analysis::Shift& shift = changes.JudgedShift(method);
    if (shift.change() != 0 && !shift.corrected_p) reason = shift.corrected_p.reason();
  }
  return reason;
}

}  // namespace

std::vector<PairSummary::MethodChange> ChangedMethodsOf(const ListChanges& changes) {
  std::vector<PairSummary::MethodChange> methods;
  for (size_t i = 0; i < changes.changed_methods; ++i) {
    const analysis::MethodChange& method = changes.by_significance[i].method;
    if (changes.JudgedShift(method).change() == 0) continue;
    methods.push_back(
        {method.method,
         changes.by_cost() ? std::optional(CostChangeOf(method.weight)) : std::nullopt,
         method.share.before, method.share.after});
  }
  return methods;
}

PairSummary SummarisePair(const CellName& first, const CellName& second, bool is_imported,
                          const analysis::Agreement& agreement, const ListChanges& changes,
                          const Caveats& caveats) {
  PairSummary summary{.first = first,
                      .second = second,
                      .overlap = agreement.In(analysis::MethodSet::kUnion).wrbo.median,
                      .is_confounded = !agreement.confounders.empty(),
                      .is_imported = is_imported,
                      .test_difference = caveats.test_difference};
  summary.rankings = RankingVerdictOf(summary.overlap, changes);
  if (summary.rankings == RankingVerdict::kUntested) {
    summary.why_rankings_untested =
        changes.rankings ? "the repeats are too few" : changes.rankings.reason();
  }
  if (!summary.test_difference.empty()) return summary;

  if (changes.total.beyond_noise()) summary.total_change = CostChangeOf(changes.total);
  if (const auto methods = ChangedMethodsOf(changes); !methods.empty())
    summary.largest_change = methods.front();
  if (summary.total_change || summary.largest_change) {
    summary.change = ChangeVerdict::kChanged;
    return summary;
  }
  summary.why_change_untested = WhyChangeIsUntested(changes);
  if (summary.why_change_untested.empty()) summary.change = ChangeVerdict::kWithinNoise;
  return summary;
}

RankingVerdict WorstRankingVerdict(const std::vector<PairSummary>& pairs) {
  return std::ranges::max_element(pairs, {}, &PairSummary::rankings)->rankings;
}

ChangeVerdict MostNotableChange(const std::vector<PairSummary>& pairs) {
  return std::ranges::max_element(pairs, {}, &PairSummary::change)->change;
}

}  // namespace hotgrid
