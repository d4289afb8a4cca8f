#pragma once

#include <vector>

#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/moments.h"

// Statistics that use Student's t distribution.

namespace hotgrid::analysis {

double TwoSidedP(double t, double degrees_of_freedom);

// Half the width of the interval of a mean of `count` values, at a standard deviation of 1.
double UnitMargin(double count);

struct WelchTest {
  // The interval of the second mean minus the first.
  Interval interval;
  double p = 1;
  // The smallest difference that it would find four times out of five.
  double detectable = 0;
};
// A difference of up to `allowance` counts as none, and widens the interval by as much.
Maybe<WelchTest> Welch(const Moments& first, const Moments& second, double allowance = 0);

// Holm's correction of p-values for their number. Undefined ones stay so, and do not count.
std::vector<Figure> Holm(std::vector<Figure> p_values);

}  // namespace hotgrid::analysis
