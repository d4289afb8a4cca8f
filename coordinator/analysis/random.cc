#include "coordinator/analysis/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hotgrid::analysis {
namespace {

// An exact draw takes as many steps as its result. Past this mean the skew is under 0.08.
constexpr double kLargestExactMean = 200;

uint64_t Sum(const std::vector<uint64_t>& items) {
  return std::accumulate(items.begin(), items.end(), uint64_t{0});
}

}  // namespace

// Marsaglia's polar method.
double Random::Normal() {
  while (true) {
    const double x = 2 * Uniform() - 1;
    const double y = 2 * Uniform() - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * std::sqrt(-2 * std::log(square) / square);
  }
}

uint64_t Random::RoundedNormal(double mean, double variance, uint64_t most) {
  const double value = std::round(mean + std::sqrt(variance) * Normal());
  return std::min(static_cast<uint64_t>(std::max(value, 0.0)), most);
}

uint64_t Random::Binomial(uint64_t trials, double chance) {
  if (chance > 0.5) return trials - Binomial(trials, 1 - chance);
  const auto n = static_cast<double>(trials);
  if (n * chance > kLargestExactMean) {
    return RoundedNormal(n * chance, n * chance * (1 - chance), trials);
  }
  double left = Uniform();
  // No success has a probability of at least this, which spares most rare methods the logarithm.
  if (left < 1 - n * chance) return 0;
  const double odds = chance / (1 - chance);
  double probability = std::exp(n * std::log1p(-chance));
  double successes = 0;
  while (left >= probability && probability > 0 && successes < n) {
    left -= probability;
    probability *= odds * (n - successes) / (successes + 1);
    ++successes;
  }
  return static_cast<uint64_t>(successes);
}

uint64_t Random::Hypergeometric(uint64_t all, uint64_t marked, uint64_t draws) {
  if (marked == 0 || draws == 0) return 0;
  if (marked > all - marked) return draws - Hypergeometric(all, all - marked, draws);
  if (draws > all - draws) return marked - Hypergeometric(all, marked, all - draws);
  const auto n = static_cast<double>(all);
  const auto m = static_cast<double>(marked);
  const auto d = static_cast<double>(draws);
  const double mean = d * m / n;
  if (mean > kLargestExactMean) {
    return RoundedNormal(mean, mean * (1 - m / n) * (n - d) / (n - 1), std::min(marked, draws));
  }
  // In proportion to the probability of at most 0, 1, 2... until more add nothing.
  std::vector<double> cumulative = {1};
  double term = 1;
  while (term > cumulative.back() * 0x1p-53) {
    const auto k = static_cast<double>(cumulative.size() - 1);
    term *= (m - k) * (d - k) / ((k + 1) * (n - m - d + k + 1));
    cumulative.push_back(cumulative.back() + term);
  }
  return std::ranges::lower_bound(cumulative, Uniform() * cumulative.back()) - cumulative.begin();
}

std::vector<uint64_t> Random::DrawWithReplacement(const std::vector<uint64_t>& items,
                                                  uint64_t draws) {
  std::vector<uint64_t> drawn(items.size());
  uint64_t rest = Sum(items);
  for (size_t kind = 0; draws > 0 && rest > 0; ++kind) {
    drawn[kind] = Binomial(draws, static_cast<double>(items[kind]) / static_cast<double>(rest));
    draws -= drawn[kind];
    rest -= items[kind];
  }
  return drawn;
}

std::vector<uint64_t> Random::DrawWithoutReplacement(const std::vector<uint64_t>& items,
                                                     uint64_t draws) {
  std::vector<uint64_t> drawn(items.size());
  uint64_t rest = Sum(items);
  for (size_t kind = 0; draws > 0 && rest > 0; ++kind) {
    drawn[kind] = Hypergeometric(rest, items[kind], draws);
    draws -= drawn[kind];
    rest -= items[kind];
  }
  return drawn;
}

}  // namespace hotgrid::analysis
