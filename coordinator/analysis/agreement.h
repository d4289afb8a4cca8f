#pragma once

#include <array>
#include <string>
#include <vector>

#include "coordinator/analysis/calling_tests.h"
#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/sets.h"
#include "coordinator/analysis/summary.h"

// How far two cells agree.

namespace hotgrid::analysis {

struct SetAgreement {
  // The number of methods that are in both cells' sets.
  size_t common_methods = 0;
  OverlapSummary wrbo = {};
  OverlapSummary tie_aware = {};
  // Spearman's correlation of the common methods' mean ranks, and its p-value from Student's t.
  Figure spearman = {};
  Figure spearman_p = {};
  // From every order of the methods, if they are few. Student's t then gives too low a p.
  Figure spearman_exact_p = {};

  const Figure& BestSpearmanP() const { return spearman_exact_p ? spearman_exact_p : spearman_p; }
};

struct Agreement {
  std::string cell;
  std::string other;
  bool same_metric = true;
  // The smaller of the two cells' numbers of repeats.
  size_t repeats = 0;
  // In the order of kMethodSets.
  std::array<SetAgreement, kMethodSets.size()> sets = {};
  // For each cell, on the methods that are in both intersections.
  Maybe<TestStability> tests = {};
  Maybe<TestStability> other_tests = {};
  // Other differences between the cells, as in "different machines (lab1 and lab2)".
  std::vector<std::string> confounders = {};

  const SetAgreement& In(MethodSet set) const { return sets.at(static_cast<size_t>(set)); }
  // The pairs of repeats behind the overlaps.
  PairCount pairs() const { return sets.front().wrbo.pairs; }
};

// One cell of a pair, with the data that all its pairs need, computed once. The cell must have a
// repeat, and must outlive this.
struct Side {
  explicit Side(const Cell& whole);

  const Cell* cell;
  // In the order of kMethodSets.
  std::vector<RankedLists> lists;
  std::vector<std::vector<double>> mean_ranks;
  std::vector<CallingTests> calling_tests;
  // The resamples to use if its name sorts first in a pair, and if it sorts last. So the result
  // does not depend on the order of the arguments.
  Resamples as_first;
  Resamples as_last;
};

Agreement AgreementOf(const Side& a, const Side& b, double persistence,
                      size_t exact_repeats = kExactRepeats);

// See Agreement::confounders.
std::vector<std::string> Confounders(const Cell& a, const Cell& b);

}  // namespace hotgrid::analysis
