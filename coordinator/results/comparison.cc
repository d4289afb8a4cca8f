#include "coordinator/results/comparison.h"

#include <algorithm>

#include <cmath>
#include <functional>
#include "coordinator/analysis/turns.h"
#include "coordinator/results/counted_calls.h"
#include "coordinator/results/validity.h"

namespace hotgrid {
namespace {

RankingTestResult RankingResultOf(const ListChanges& changes) {
  const auto& test = changes.rankings;
  if (!test) return RankingTestResult::kUndefined;
  if (test->least_p > analysis::kSignificance) return RankingTestResult::kTooFewRepeats;
  if (test->p > analysis::kSignificance) return RankingTestResult::kWithinNoise;
  return changes.hot_methods_agree ? RankingTestResult::kMinorDifferences
                                   : RankingTestResult::kDifferent;
}

Direction DirectionOf(const analysis::Shift& shift) {
  if (!shift.corrected_p) return Direction::kUntested;
  if (!shift.beyond_noise()) return Direction::kWithinNoise;
  return shift.change() > 0 ? Direction::kRose : Direction::kFell;
}

void JudgeMethods(ListChanges& changes) {
  for (const analysis::MethodChange& method : *changes.methods) {
    const analysis::Shift& shift = changes.JudgedShift(method);
    changes.by_significance.push_back({method, DirectionOf(shift)});
    changes.changed_methods += shift.beyond_noise() ? 1 : 0;
    changes.untested_methods += shift.corrected_p ? 0 : 1;
  }
  std::ranges::stable_sort(changes.by_significance, std::greater(), [&](const TestedChange& one) {
    const analysis::Shift& shift = changes.JudgedShift(one.method);
    return std::pair(shift.beyond_noise(), std::abs(shift.change()));
  });
}

}  // namespace

ListChanges ListChangesOf(const analysis::Cell& first, const analysis::Cell& second,
                          double persistence) {
  ListChanges changes{.first_unit = first.unit,
                      .second_unit = second.unit,
                      .rankings = TestRankings(first, second, persistence),
                      .hot_methods_agree = HotMethodsAgree(first, second),
                      .why_costs_differ = WhyCostsDiffer(first, second),
                      .total = ChangeOfTotal(first, second),
                      .methods = MethodChanges(first, second)};
  changes.ranking_result = RankingResultOf(changes);
  if (changes.methods) JudgeMethods(changes);
  return changes;
}

Caveats CaveatsOf(const analysis::Cell& first, const analysis::Cell& second) {
  return {.first = first.name,
          .second = second.name,
          .first_tests = first.outcomes,
          .second_tests = second.outcomes,
          .test_difference = DifferenceOf(first.outcomes, second.outcomes),
          .confounders = Confounders(first, second),
          .drift = DriftBetween(first, second),
          .only_one_is_inclusive = first.inclusive != second.inclusive};
}

std::vector<CallChange> CallChangesOf(CellInStore first, CellInStore second) {
  const analysis::Maybe<CountedCalls> a = CountedCalls::Of(first.store, first.cell);
  const analysis::Maybe<CountedCalls> b = CountedCalls::Of(second.store, second.cell);
  if (!a || !b ||
      !DifferenceOf(TestOutcomesOf(first.store, first.cell),
                    TestOutcomesOf(second.store, second.cell))
           .empty()) {
    return {};
  }
  std::map<std::string, CallChange> by_method;
  for (const auto& [method, calls] : a->totals()) by_method[method].before = calls;
  for (const auto& [method, calls] : b->totals()) by_method[method].after = calls;
  const auto difference = [](const CallChange& change) {
    return std::max(change.before, change.after) - std::min(change.before, change.after);
  };
  std::vector<CallChange> changes;
  for (const auto& [method, change] : by_method) {
    // Hashing, threads and clocks change a few calls from run to run.
    if (100 * difference(change) < std::max<uint64_t>(change.before, 1)) continue;
    changes.push_back({method, change.before, change.after});
  }
  std::ranges::stable_sort(changes, std::greater(), difference);
  return changes;
}

Comparison CompareCells(CellInStore first, const analysis::Cell& first_lists, CellInStore second,
                        double persistence) {
  const analysis::Cell& a = first_lists;
  const analysis::Cell b = LoadCell(second.store, second.cell);
  Comparison comparison{.caveats = CaveatsOf(a, b),
                        .scores = CompareScoresAndTimes(first, second),
                        .calls = CallChangesOf(first, second)};
  if (!IsUnprofiled(first.cell) && !IsUnprofiled(second.cell)) {
    comparison.lists =
        Comparison::Lists{{ConsistencyOf(a, {persistence}), ConsistencyOf(b, {persistence})},
                          AgreementOf(analysis::Side(a), analysis::Side(b), persistence),
                          ListChangesOf(a, b, persistence)};
  }
  return comparison;
}

}  // namespace hotgrid
