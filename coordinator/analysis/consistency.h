#pragma once

#include <array>
#include <string>
#include <vector>

#include "coordinator/analysis/calling_tests.h"
#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/permutation.h"
#include "coordinator/analysis/sampling.h"
#include "coordinator/analysis/sets.h"
#include "coordinator/analysis/settings.h"
#include "coordinator/analysis/shares.h"
#include "coordinator/analysis/summary.h"

// All statistics of one cell: how well its repeats agree, and what limits that.

namespace hotgrid::analysis {

enum class Verdict {
  kStable,
  kVariesBetweenRuns,
  kShortOfSamples,
  // It varies between runs or is short of samples. Counts that may be bytes cannot tell which.
  kNotStable,
};

struct SetConsistency {
  size_t methods = 0;
  OverlapSummary wrbo = {};
  OverlapSummary tie_aware = {};
};

struct Consistency {
  std::string cell;
  bool measured = false;
  bool may_count_bytes = false;
  size_t repeats = 0;
  double samples_per_repeat = 0;
  // The share of the weight that was spent loading classes.
  Figure class_loading = {};
  Bias bias = {};
  TestOutcomes outcomes = {};

  // In the order of kMethodSets.
  std::array<SetConsistency, kMethodSets.size()> sets = {};
  // appearances[k - 1] is the number of methods that are in exactly k repeats.
  std::vector<size_t> appearances = {};
  // The repeats needed to see one method that is in half of all repeats, and to see as many such
  // methods as the median set has.
  int repeats_to_see_one = 0;
  Figure repeats_to_see_all = {};

  // These are computed on the union.
  Figure baseline = {};
  Figure baseline_at_ten_times = {};
  Maybe<std::vector<SamplingPoint>> subsampling = {};
  // How many repeats are redrawn for those three, and for samples_needed.
  size_t redrawn_repeats = 0;
  Figure dispersion = {};
  Maybe<Verdict> verdict = {};
  // How many of the top ten have the same pooled weight as another method.
  size_t tied_in_top = 0;
  Maybe<SamplesNeeded> samples_needed = {};
  Maybe<Precision> precision = {};
  Maybe<Drift> drift = {};

  // Computed on the intersection.
  Maybe<TestStability> tests = {};

  const SetConsistency& In(MethodSet set) const { return sets.at(static_cast<size_t>(set)); }
  // The pairs of repeats behind the overlaps and the drift.
  PairCount pairs() const { return sets.front().wrbo.pairs; }
};

// The cell must have a repeat.
Consistency ConsistencyOf(const Cell& cell, const Settings& settings);

}  // namespace hotgrid::analysis
