#include "coordinator/analysis/descriptive.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace hotgrid::analysis {
namespace {

// Rounding can put the mean of equal values beside them, so their deviations cannot tell.
bool IsConstant(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

double SumOfProducts(const std::vector<double>& x, const std::vector<double>& y) {
  const double mean_x = Mean(x);
  const double mean_y = Mean(y);
  double sum = 0;
  for (size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
  return sum;
}

}  // namespace

double Mean(const std::vector<double>& values) {
  if (IsConstant(values)) return values.front();
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Variance(const std::vector<double>& values) {
  return SumOfProducts(values, values) / static_cast<double>(values.size() - 1);
}

double Quantile(std::vector<double> values, double fraction) {
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return *below + (above - *below) * (position - std::floor(position));
}

std::vector<double> AverageRanks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (end - sorted.begin()) + 1) / 2);
  }
  return ranks;
}

std::optional<double> Correlation(const std::vector<double>& x, const std::vector<double>& y) {
  if (IsConstant(x) || IsConstant(y)) return std::nullopt;
  const double scale = std::sqrt(SumOfProducts(x, x) * SumOfProducts(y, y));
  return std::clamp(SumOfProducts(x, y) / scale, -1.0, 1.0);
}

}  // namespace hotgrid::analysis
