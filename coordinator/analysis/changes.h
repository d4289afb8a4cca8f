#pragma once

#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/student.h"

// Which methods rose or fell from one cell to another, and whether by more than noise.

namespace hotgrid::analysis {

struct MethodChange {
  std::string method;
  // Means over the repeats.
  double share_before = 0;
  double share_after = 0;
  double weight_before = 0;
  double weight_after = 0;
  // Of the shares.
  Maybe<WelchTest> test = {};
  // With Holm's correction for the number of methods.
  Figure corrected_p = {};

  double change() const { return share_after - share_before; }
  bool beyond_noise() const { return corrected_p && *corrected_p <= kSignificance; }
};

// Every method of either cell, the largest change of share first. Ties go by name.
Maybe<std::vector<MethodChange>> MethodChanges(const Cell& before, const Cell& after);

// Shares add up to 1, so when one method falls all others rise. The whole weight tells more.
struct TotalChange {
  // Means over the repeats.
  double before = 0;
  double after = 0;
  Maybe<WelchTest> test = {};
};
TotalChange ChangeOfTotal(const Cell& before, const Cell& after);

}  // namespace hotgrid::analysis
