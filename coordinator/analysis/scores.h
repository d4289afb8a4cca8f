#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "coordinator/analysis/figure.h"

// Benchmarks' scores, and how they change from one cell to another. A repeat gives one value, since
// JVMs differ by more than the iterations within one do.

namespace hotgrid::analysis {

struct Benchmark {
  std::string name;
  std::string unit;
  // Only JMH benchmarks have these two.
  std::string mode = {};
  uint32_t threads = 0;

  auto operator<=>(const Benchmark&) const = default;
};

struct Series {
  Benchmark benchmark;
  // One for each repeat. Never empty.
  std::vector<double> values;
  // The errors that JMH reported, for the repeats that have one.
  std::vector<double> errors = {};
};

// Student's t interval.
Maybe<Interval> IntervalOfMean(const std::vector<double>& values);

// The ratio of the second geometric mean to the first, with Welch's test on the logarithms.
struct Factor {
  Figure value;
  Maybe<Interval> interval;
  Figure p;
  // The smallest factor, up or down, that the test would find four times out of five.
  Figure detectable = {};
};
Factor FactorBetween(const std::vector<double>& first, const std::vector<double>& second,
                     double drift = 1);

struct ScoreChange {
  Series before;
  Series after;
  // Its p has Holm's correction for the number of benchmarks.
  Factor factor;

  bool beyond_noise() const { return factor.p && *factor.p <= kSignificance; }
};

struct ScoreChanges {
  // In the order of the first cell.
  std::vector<ScoreChange> common = {};
  // The benchmarks that only one cell has.
  std::vector<Benchmark> unmatched = {};
};
// `drift` is as DriftBetween gives it. It does not apply to a score in bytes.
ScoreChanges CompareScores(const std::vector<Series>& before, const std::vector<Series>& after,
                           double drift = 1);

}  // namespace hotgrid::analysis
