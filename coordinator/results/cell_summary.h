#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/analysis/main_tests.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/results/counted_calls.h"
#include "coordinator/results/flame_graphs.h"
#include "coordinator/results/hottest.h"
#include "coordinator/results/scores.h"
#include "coordinator/results/validity.h"

// The report's figures about one cell.

namespace hotgrid {

// The minimum, the lower quartile, the median, the upper quartile and the maximum.
using FiveNumberSummary = std::array<double, 5>;

// The figures that are small enough to keep in memory for every cell of a store.
struct CellSummary {
  StoredCell cell;
  CellStatus status;
  CellProblems problems;
  std::vector<ScoreSummary> scores;
  std::vector<ScoreSummary> times;

  // The rest is set only for a cell that has lists.
  std::optional<analysis::Consistency> consistency = {};
  // Whether the ranking can be used: it is stable, not biased, and no test fails.
  bool is_recommended = false;
  Hottest hottest = {};
  // Of the WRBO of all pairs of repeats, in the order of kMethodSets. None without such a pair.
  std::array<std::optional<FiveNumberSummary>, analysis::kMethodSets.size()> overlaps = {};
};

// Leaves out the figures that need the cell's lists.
CellSummary SummariseCell(const Store& store, const StoredCell& cell, CellStatus status);

// The figures of a cell with lists that only its own chapter shows. Methods and tests are ids into
// `lists`.
struct CellDetails {
  struct CallingTest {
    uint32_t test = 0;
    // The number of repeats in which the test was seen calling the method.
    size_t repeats = 0;
  };
  struct OverlapBin {
    double from = 0;
    double to = 0;
    uint64_t pairs = 0;
  };
  // Entry k - 1 is the number of tests that were seen in exactly k repeats.
  using TestHistogram = std::vector<uint64_t>;

  const analysis::Cell& lists;
  uint64_t total_weight = 0;
  // The hottest first.
  std::vector<analysis::MethodShare> shares = {};
  // For each method. The test that was seen in the most repeats comes first.
  std::vector<std::vector<CallingTest>> calling_tests = {};
  // For each method that is in every repeat and has a test, and for all of those together.
  std::map<uint32_t, TestHistogram> test_histograms = {};
  TestHistogram pooled_test_histogram = {};
  // The WRBO of the whole lists, over all pairs of repeats. Empty bins are left out.
  std::vector<OverlapBin> overlap_histogram = {};
  size_t repeat_pairs = 0;
  std::vector<FlameGraph> flames = {};
  analysis::Maybe<CountedCalls> calls = {};
  analysis::MainTests main_tests = {};
};

// Also sets the figures of `summary` that need the lists. The result refers to the lists of `side`.
CellDetails AnalyseCell(const analysis::Side& side, const analysis::Consistency& consistency,
                        const PooledStacks& stacks, double persistence, size_t flame_frames,
                        CellSummary& summary);

}  // namespace hotgrid
