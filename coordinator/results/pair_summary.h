#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/results/comparison.h"

// The verdicts on a pair of cells.

namespace hotgrid {

// From the best to the worst.
enum class RankingVerdict {
  kAgree,
  // The overlap is low, but noise could explain that.
  kUnclear,
  // The overlap is low, and it could not be tested.
  kUntested,
  // The rankings differ by more than the repeats of one cell do.
  kDisagree,
};

// Whether weights or shares changed. From the least to the most notable.
enum class ChangeVerdict { kWithinNoise, kUntested, kChanged };

struct CostChange {
  bool rose = false;
  // The size of the change as a fraction of the first value. None if that was zero.
  std::optional<double> fraction = {};
};

struct PairSummary {
  struct MethodChange {
    std::string method;
    // None if costs cannot be compared. The shares then say what changed.
    std::optional<CostChange> cost = {};
    double share_before = 0;
    double share_after = 0;
  };

  CellName first;
  CellName second;
  // The median WRBO of the whole lists.
  analysis::Figure overlap;
  // The cells differ in something that their names do not show.
  bool is_confounded = false;
  // Both cells were imported, so such differences are unknown.
  bool is_imported = false;

  RankingVerdict rankings = RankingVerdict::kAgree;
  std::string why_rankings_untested = {};

  ChangeVerdict change = ChangeVerdict::kUntested;
  // With kUntested: the tests that only one cell runs or fails, or else another reason.
  std::string test_difference = {};
  std::string why_change_untested = {};
  // With kChanged, at least one is set: the weight of a run, and the method that changed most.
  std::optional<CostChange> total_change = {};
  std::optional<MethodChange> largest_change = {};
};

PairSummary SummarisePair(const CellName& first, const CellName& second, bool is_imported,
                          const analysis::Agreement& agreement, const ListChanges& changes,
                          const Caveats& caveats);

// The methods that changed by more than noise, the largest change first.
std::vector<PairSummary::MethodChange> ChangedMethodsOf(const ListChanges& changes);

// The verdict on a group of pairs, which must not be empty.
RankingVerdict WorstRankingVerdict(const std::vector<PairSummary>& pairs);
ChangeVerdict MostNotableChange(const std::vector<PairSummary>& pairs);

}  // namespace hotgrid
