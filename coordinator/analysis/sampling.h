#pragma once

#include <optional>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"

// How well a cell's repeats would agree if they differed by independent sampling alone.

namespace hotgrid::analysis {

// The median WRBO from which a ranking counts as stable.
inline constexpr double kStableOverlap = 0.9;

struct SamplingPoint {
  // Of each repeat's own number of samples.
  double factor = 1;
  // The mean of several rounds' median WRBO.
  Figure overlap;
};

// Samples in a repeat.
struct SamplesNeeded {
  double more_than = 0;
  // Nothing if no number up to ten times the cell's pooled count is enough. `more_than` is then
  // that limit.
  std::optional<double> at_most;
};

class SamplingModel {
 public:
  // Undefined where the cell's counts are not independent draws.
  static Maybe<SamplingModel> Of(const Cell& cell, double persistence);

  // Redraws each repeat from the pooled samples, `factor` times as large as it is. At 1 this is
  // the sampling baseline.
  Figure OverlapAt(double factor) const;

  // At 1/2, 1/4 ... 1/1024.
  std::vector<SamplingPoint> SubsamplingCurve() const;

  // To make stable a cell that is not.
  SamplesNeeded SamplesForStability() const;

 private:
  SamplingModel(const Cell& cell, double persistence);

  // Each method's samples, most first.
  std::vector<uint64_t> pooled_;
  // Each repeat's.
  std::vector<double> samples_;
  double persistence_;
};

}  // namespace hotgrid::analysis
