#pragma once

#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/overlap.h"

// Tests that permute whole repeats, which are independent where their pairs are not.

namespace hotgrid::analysis {

inline constexpr int kPermutations = 9999;

struct Drift {
  // Between the overlap of two repeats and how many turns apart they ran. Negative if it drifts.
  double correlation = 0;
  // One-sided: how often a random order of the repeats gives a correlation as low.
  double p = 1;
};

// `pairs` are the overlaps within the cell.
Maybe<Drift> DriftOf(const Cell& cell, const std::vector<PairOverlap>& pairs);

struct RankingDifference {
  // What every repeat was thinned to.
  double samples = 0;
  // Mean WRBO of the thinned repeats.
  double within = 0;
  double between = 0;
  // One-sided: how often dealing the repeats out at random puts `within` as far above `between`.
  double p = 1;
  // No data could give less than about this with so many repeats.
  double least_p = 0;
};

// Do the cells rank their methods differently? The answer is the same in either order.
Maybe<RankingDifference> TestRankings(const Cell& a, const Cell& b, double persistence);

}  // namespace hotgrid::analysis
