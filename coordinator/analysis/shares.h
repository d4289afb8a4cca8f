#pragma once

#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"

// How large a part of a cell each method is, and how well that is known.

namespace hotgrid::analysis {

// The methods that dispersion and precision are judged on.
inline constexpr size_t kTopMethods = 10;

// The unit of imported memory: Gin counts bytes, objects or events, and its files do not say which.
inline constexpr char kUnknownUnit[] = "counts";

// Whether the cell's "samples" are just such counts, and so perhaps no events.
bool MayCountBytes(const Cell& cell);

// For each method, its share of each repeat's weight, which is 0 where the repeat lacks it. A
// repeat without any weight has no shares, and no place here.
std::vector<std::vector<double>> SharesByRepeat(const Cell& cell);

struct MethodShare {
  // Into Cell::methods.
  uint32_t method = 0;
  // Of all repeats together.
  Tally tally = {};
  Figure share = {};
  size_t appearances = 0;
  // Of the repeats' shares. It is far from `share` where some repeats outweigh the others.
  Figure mean = {};
  // Student's t interval of that mean, cut to [0, 1].
  Maybe<Interval> interval = {};
  // The standard deviation of the repeats' shares.
  Figure deviation = {};
};

// Every method, by falling weight. Ties go by name. A single repeat keeps its order.
std::vector<MethodShare> PooledShares(const Cell& cell);

// Pearson's dispersion of the top methods' samples: their variance between repeats, over the
// variance that sampling alone would give. `shares` are the cell's PooledShares, here and below.
Figure Dispersion(const Cell& cell, const std::vector<MethodShare>& shares);

struct Precision {
  // Half the width of the widest interval among the top methods' shares.
  double margin = 0;
  // How many more would bring it to the target, if they varied as those so far do.
  double more_repeats = 0;
};
Maybe<Precision> PrecisionOf(const Cell& cell, const std::vector<MethodShare>& shares,
                             double target_margin);

// The most that removing a method with this inclusive share can gain, as a factor: 1 / (1 - share).
Figure SpeedUpBound(double inclusive_share);

}  // namespace hotgrid::analysis
