#include "coordinator/analysis/scores.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/student.h"

namespace hotgrid::analysis {
namespace {

Maybe<std::vector<double>> Logarithms(std::vector<double> values) {
  if (std::ranges::min(values) <= 0) return Undefined{"a ratio needs scores above zero"};
  for (double& value : values) value = std::log(value);
  return values;
}

}  // namespace

Maybe<Interval> IntervalOfMean(const std::vector<double>& values) {
  if (values.size() < 2) return TooFewRepeats();
  const double margin =
      UnitMargin(static_cast<double>(values.size())) * std::sqrt(Variance(values));
  return Interval{Mean(values) - margin, Mean(values) + margin};
}

Factor FactorBetween(const std::vector<double>& first, const std::vector<double>& second,
                     double drift) {
  const Maybe<std::vector<double>> before = Logarithms(first);
  const Maybe<std::vector<double>> after = Logarithms(second);
  if (!before || !after) {
    const Undefined why{before ? after.reason() : before.reason()};
    return {why, why, why};
  }
  const double value = std::exp(Mean(*after) - Mean(*before));
  const Maybe<WelchTest> test = Welch(MomentsOf(*before), MomentsOf(*after), std::log(drift));
  if (!test) return {value, Undefined{test.reason()}, Undefined{test.reason()}};
  return {value, Interval{std::exp(test->interval.low), std::exp(test->interval.high)}, test->p,
          std::exp(test->detectable)};
}

ScoreChanges CompareScores(const std::vector<Series>& before, const std::vector<Series>& after,
                           double drift) {
  std::map<Benchmark, const Series*> left;
  for (const Series& series : after) left[series.benchmark] = &series;
  ScoreChanges changes;
  std::vector<Figure> p_values;
  for (const Series& first : before) {
    const auto match = left.extract(first.benchmark);
    if (!match) {
      changes.unmatched.push_back(first.benchmark);
      continue;
    }
    const Series& second = *match.mapped();
    const std::string& unit = first.benchmark.unit;
    const bool is_size = unit == "B" || unit == "bytes" || unit == "B/op";
    changes.common.push_back(
        {first, second, FactorBetween(first.values, second.values, is_size ? 1 : drift)});
    p_values.push_back(changes.common.back().factor.p);
  }
  for (const auto& [benchmark, series] : left) changes.unmatched.push_back(benchmark);
  p_values = Holm(std::move(p_values));
  for (size_t i = 0; i < p_values.size(); ++i) changes.common[i].factor.p = p_values[i];
  return changes;
}

}  // namespace hotgrid::analysis
