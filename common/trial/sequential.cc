#include "common/trial/sequential.h"

#include <algorithm>
#include <cmath>

namespace hotgrid {
namespace {

// No round can take all of a stake, so an outlier costs little.
constexpr double kLargestBet = 0.9;
// Of the logarithm of a ratio: beyond any that doubles of real costs give.
constexpr double kFarthest = 100;

double UpperMedian(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

void SequentialTest::Bets::Settle(const Round& round) {
  const double distance = (round.log_ratio - log_ratio_) / round.deviation;
  for (size_t i = 0; i < kBoldness.size(); ++i) {
    // For normal noise, this is the bet that grows fastest.
    const double gain = kLargestBet * std::tanh(kBoldness[i] * distance);
    on_higher_[i] += std::log1p(gain);
    on_lower_[i] += std::log1p(-gain);
  }
}

double SequentialTest::Bets::LogOfMean(const Logarithms& logarithms) {
  const double largest = std::ranges::max(logarithms);
  double sum = 0;
  for (const double logarithm : logarithms) sum += std::exp(logarithm - largest);
  return largest + std::log(sum / static_cast<double>(logarithms.size()));
}

// The error rate is shared among the contenders, and between the two ends of each interval.
SequentialTest::SequentialTest(const proto::Rule& rule)
    : margin_(rule.margin()),
      max_rounds_(rule.max_rounds()),
      threshold_(std::log(2 * std::max(rule.contenders(), 1U) / kTrialErrorRate)),
      against_low_margin_(std::log1p(-margin_)),
      against_high_margin_(std::log1p(margin_)) {}

// It only sizes the bets, so a bad guess costs rounds and never validity.
double SequentialTest::Deviation() const {
  // A JVM's usual noise counts as two rounds.
  constexpr double kUsual = 0.04;
  constexpr double kWeightOfUsual = 2;
  constexpr double kDeviationPerMedianDistance = 1.4826;
  if (rounds_.size() < 2) return kUsual;
  std::vector<double> values;
  for (const Round& round : rounds_) values.push_back(round.log_ratio);
  const double median = UpperMedian(values);
  for (double& value : values) value = std::abs(value - median);
  const double seen = kDeviationPerMedianDistance * UpperMedian(values);
  const auto count = static_cast<double>(values.size());
  return std::sqrt((kWeightOfUsual * kUsual * kUsual + count * seen * seen) /
                   (kWeightOfUsual + count));
}

void SequentialTest::Add(double baseline_cost, double version_cost) {
  const Round round{std::log(version_cost / baseline_cost), Deviation()};
  rounds_.push_back(round);
  for (Bets* bets : {&against_one_, &against_low_margin_, &against_high_margin_}) {
    bets->Settle(round);
  }
}

Speed SequentialTest::speed() const {
  const Bets& low = against_low_margin_;
  const Bets& high = against_high_margin_;
  if (against_one_.OnLower() >= threshold_ && low.OnLower() > low.OnHigher()) return Speed::kFaster;
  if (against_one_.OnHigher() >= threshold_ && high.OnHigher() > high.OnLower()) {
    return Speed::kSlower;
  }
  const bool is_within = low.OnHigher() >= threshold_ && high.OnLower() >= threshold_;
  return is_within ? Speed::kSame : Speed::kUndecided;
}

template <typename Predicate>
double SequentialTest::Bisect(const Predicate& is_too_low) const {
  constexpr int kSteps = 48;
  double low = -kFarthest;
  double high = kFarthest;
  for (int step = 0; step < kSteps; ++step) {
    const double middle = (low + high) / 2;
    Bets bets(middle);
    for (const Round& round : rounds_) bets.Settle(round);
    (is_too_low(bets) ? low : high) = middle;
  }
  return (low + high) / 2;
}

double SequentialTest::Ratio() const {
  return std::exp(Bisect([](const Bets& bets) { return bets.OnHigher() > bets.OnLower(); }));
}

std::optional<std::pair<double, double>> SequentialTest::Interval() const {
  if (static_cast<double>(rounds()) * std::log1p(kLargestBet) <= threshold_) return std::nullopt;
  return std::pair(
      std::exp(Bisect([&](const Bets& bets) { return bets.OnHigher() >= threshold_; })),
      std::exp(Bisect([&](const Bets& bets) { return bets.OnLower() < threshold_; })));
}

size_t SequentialTest::MoreRoundsNeeded() const {
  const auto done = static_cast<double>(rounds());
  const double fewest = std::floor(threshold_ / std::log1p(kLargestBet)) + 1;
  // The distance to the nearest ratio that must be refuted. One at the margin itself would take
  // for ever, unless chance tips it over.
  const double change = std::abs(Ratio() - 1);
  const double distance = change > margin_ ? change : std::max(margin_ - change, change);
  // A stake's logarithm grows by about half of (distance / deviation)^2 in a round. The split among
  // gamblers costs about 1.
  const double needed = 2 * (threshold_ + 1) * std::pow(Deviation() / distance, 2);
  return static_cast<size_t>(std::max({needed - done, fewest - done, done / 4, 1.0}));
}

}  // namespace hotgrid
