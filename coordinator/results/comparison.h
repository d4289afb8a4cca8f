#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/changes.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/analysis/permutation.h"
#include "coordinator/results/direction.h"
#include "coordinator/results/scores.h"

// What changed from one cell to another, for `compare` and the report.

namespace hotgrid {

// What the permutation test of two cells' rankings shows.
enum class RankingTestResult {
  kUndefined,
  kTooFewRepeats,
  kWithinNoise,
  // The rankings differ by more than noise, but the hot methods agree.
  kMinorDifferences,
  kDifferent,
};

struct TestedChange {
  analysis::MethodChange method;
  Direction direction = Direction::kUntested;
};

// The tests of the changes between two cells' lists.
struct ListChanges {
  std::string first_unit;
  std::string second_unit;
  analysis::Maybe<analysis::RankingDifference> rankings;
  bool hot_methods_agree = false;
  // Why the cells' weights cannot be compared as costs. Empty if they can.
  std::string why_costs_differ;
  // The change of the weight of one run.
  analysis::Shift total;
  // Every method, the largest change of share first.
  analysis::Maybe<std::vector<analysis::MethodChange>> methods;

  RankingTestResult ranking_result = RankingTestResult::kUndefined;
  // The same methods. Those that changed by more than noise come first, and then larger changes.
  std::vector<TestedChange> by_significance = {};
  size_t changed_methods = 0;
  size_t untested_methods = 0;

  // Whether methods are judged by their weight. Otherwise they are judged by their share.
  bool by_cost() const { return why_costs_differ.empty(); }
  const analysis::Shift& JudgedShift(const analysis::MethodChange& method) const {
    return by_cost() ? method.weight : method.share;
  }
};
ListChanges ListChangesOf(const analysis::Cell& first, const analysis::Cell& second,
                          double persistence);

// What limits the conclusions from comparing two cells.
struct Caveats {
  // The cells' names, as they are shown.
  std::string first;
  std::string second;
  analysis::TestOutcomes first_tests;
  analysis::TestOutcomes second_tests;
  // Names the tests that only one cell runs or fails. Empty if there are none.
  std::string test_difference;
  std::vector<std::string> confounders;
  // The factor that the tests of times allow for drift. 1 if the cells took turns.
  double drift = 1;
  bool only_one_is_inclusive = false;
};
Caveats CaveatsOf(const analysis::Cell& first, const analysis::Cell& second);

struct CallChange {
  std::string method;
  // In one run of the workload.
  uint64_t before = 0;
  uint64_t after = 0;
};

// The methods whose calls differ by a hundredth or more, the largest difference first. Empty unless
// both cells have calls, of the same tests.
std::vector<CallChange> CallChangesOf(CellInStore first, CellInStore second);

// Everything that `compare` prints about two cells.
struct Comparison {
  struct Lists {
    // Of the first cell and of the second.
    std::vector<analysis::Consistency> cells;
    analysis::Agreement agreement;
    ListChanges changes;
  };
  Caveats caveats;
  // None if a cell has no profiler.
  std::optional<Lists> lists = {};
  ScoreComparison scores = {};
  std::vector<CallChange> calls = {};
};

// `first_lists` is what LoadCell or LoadOriginal gives for `first`.
Comparison CompareCells(CellInStore first, const analysis::Cell& first_lists, CellInStore second,
                        double persistence);

}  // namespace hotgrid
