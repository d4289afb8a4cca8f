#pragma once

#include <optional>
#include <vector>

#include "coordinator/analysis/scores.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/results/direction.h"

// The scores that a workload reported, and the times of its runs.

namespace hotgrid {

// The name of the first of TimesOf.
inline constexpr char kElapsedTime[] = "[elapsed time]";

// One benchmark of one cell, over all repeats.
struct ScoreSummary {
  analysis::Benchmark benchmark;
  size_t repeats = 0;
  double mean = 0;
  // The interval of the mean, and half of its width.
  analysis::Maybe<analysis::Interval> interval = {};
  std::optional<double> margin = {};
  // The mean of the errors that JMH reported, if it reported any.
  std::optional<double> reported_error = {};
};

// What JMH or the command reported.
std::vector<ScoreSummary> ScoresOf(const Store& store, const StoredCell& cell);
// The elapsed time and the CPU time of one run of the workload. Empty for an imported cell.
std::vector<ScoreSummary> TimesOf(const Store& store, const StoredCell& cell);

struct ScoreComparison {
  struct Change {
    ScoreSummary before;
    ScoreSummary after;
    analysis::Factor factor;
    Direction direction = Direction::kUntested;
  };
  // The benchmarks of both cells, in the order of the first.
  std::vector<Change> common = {};
  // The benchmarks that only one cell has.
  std::vector<analysis::Benchmark> unmatched = {};
};

// Compares the scores, and also the times unless a cell runs JMH or was imported. No change is
// tested if the cells' tests or their outcomes differ.
ScoreComparison CompareScoresAndTimes(CellInStore first, CellInStore second);

// One value for each repeat, for further analysis in this folder.
std::vector<analysis::Series> LoadScores(const Store& store, const StoredCell& stored);
std::vector<analysis::Series> LoadTimes(const Store& store, const StoredCell& stored);

}  // namespace hotgrid
