#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/results/calibration.h"
#include "coordinator/results/cell_summary.h"
#include "coordinator/results/pair_summary.h"
#include "coordinator/results/statistics.h"

// Every figure of the report on a store.

namespace hotgrid {

// The figures of a pair that only its own chapter shows.
struct PairDetails {
  struct MeanRanks {
    std::string method;
    double first = 0;
    double second = 0;
  };

  const analysis::Agreement& agreement;
  ListChanges changes;
  Caveats caveats;
  ScoreComparison scores;
  std::vector<CallChange> calls;
  // In the order of kMethodSets: the methods that both cells have in the set.
  std::array<std::vector<MeanRanks>, analysis::kMethodSets.size()> mean_ranks = {};
  std::optional<DifferentialFlames> flames = {};
};

struct ProjectSummary {
  std::string name;
  std::vector<CellSummary> cells = {};
  // The number of all pairs of its cells that have lists.
  size_t possible_pairs = 0;
  // The pairs of its cells that were compared in detail.
  std::vector<PairSummary> pairs = {};
  // If it is a version: its baseline's cells, each paired with its own.
  std::vector<PairSummary> against_baseline = {};
};

struct StoreSummary {
  std::vector<ProjectSummary> projects = {};
  Statistics statistics = {};
  std::vector<calibration::Accuracy> calibration = {};
};

// Receives the results that are too large to keep. The arguments are valid only during the call.
struct DetailsReceiver {
  // `details` is null for a cell without lists.
  std::function<void(const CellSummary& summary, const CellDetails* details)> on_cell;
  std::function<void(const PairSummary& summary, const PairDetails& details)> on_pair;
  // Called after the project's cells and pairs. `statistics` are those of this project only.
  std::function<void(const ProjectSummary& project, const Statistics& statistics)> on_project;
};

// Holds the lists and stacks of only one project in memory at a time.
StoreSummary SummariseStore(const Store& store, const analysis::Settings& settings,
                            const DetailsReceiver& receiver);

}  // namespace hotgrid
