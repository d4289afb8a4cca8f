#pragma once

#include <optional>
#include <utility>
#include <vector>

// Textbook summaries of numbers. None takes an empty vector.

namespace hotgrid::analysis {

double Mean(const std::vector<double>& values);

// With n - 1 as the divisor, so it needs two values. Exactly 0 if they are all equal.
double Variance(const std::vector<double>& values);

// Interpolates linearly between neighbours, as NumPy does by default.
double Quantile(std::vector<double> values, double fraction);

inline double Median(std::vector<double> values) { return Quantile(std::move(values), 0.5); }

inline double Iqr(const std::vector<double>& values) {
  return Quantile(values, 0.75) - Quantile(values, 0.25);
}

// From 1 for the smallest. Equal values share the mean of their ranks.
std::vector<double> AverageRanks(const std::vector<double>& values);

// Pearson's coefficient. Nothing where a side is constant.
std::optional<double> Correlation(const std::vector<double>& x, const std::vector<double>& y);

}  // namespace hotgrid::analysis
