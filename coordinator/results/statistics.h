#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/results/pairing.h"
#include "coordinator/store/collections.h"
#include "coordinator/store/noise.h"

// The statistics of cells and of pairs of cells, for `stats`, the report and packages.

namespace hotgrid {

struct CellStatistics {
  CellName name;
  analysis::Consistency consistency;
  // None for an imported cell.
  std::optional<std::vector<DisturbedRepeat>> disturbed_repeats = {};
  // None if the profiler does not record garbage collections.
  std::optional<CollectionSummary> collections = {};
  // None unless the calls of its tests were counted.
  std::optional<analysis::Maybe<analysis::TestsFound>> tests_found = {};
};

struct PairStatistics {
  CellName first;
  CellName second;
  analysis::Agreement agreement;
};

struct Statistics {
  std::vector<CellStatistics> cells = {};
  // Both cells of a pair belong to one project. No pair is here in both orders.
  std::vector<PairStatistics> pairs = {};

  void Append(Statistics more);
};

using CellsByProject = std::map<std::string, std::vector<StoredCell>>;

// The current cells that have lists.
CellsByProject ProjectsWithLists(const Store& store);

// Of the given cells, and of every pair within a project. Holds the lists of only one project in
// memory at a time.
Statistics StatisticsOf(const Store& store, const CellsByProject& projects,
                        const analysis::Settings& settings);

// The statistics of one project, with the data that they were computed from.
struct AnalysedProject {
  // These two have an entry for each cell. `sides` points into `lists`, so do not copy them.
  std::vector<analysis::Cell> lists = {};
  std::vector<analysis::Side> sides = {};
  Statistics statistics = {};
};

// Every cell must have lists.
AnalysedProject AnalyseProject(const Store& store, const std::vector<StoredCell>& cells,
                               const std::vector<CellPair>& pairs,
                               const analysis::Settings& settings);

}  // namespace hotgrid
