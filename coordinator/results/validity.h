#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/analysis/bias.h"
#include "coordinator/analysis/test_outcomes.h"
#include "coordinator/store/cells.h"
#include "coordinator/store/noise.h"

// What can make a cell's results wrong even if its repeats agree.

namespace hotgrid {

analysis::Bias BiasOf(const Store& store, const StoredCell& cell);

analysis::TestOutcomes TestOutcomesOf(const Store& store, const StoredCell& cell);

// What got a fresh JVM in a measured cell: "suite", "class" or "method".
std::string IsolationOf(const Store& store, const StoredCell& cell);

// The share of the cell's attributed weight that was spent loading classes. None if the cell has
// no whole stacks.
std::optional<double> ClassLoadingShare(const Store& store, const StoredCell& cell);

// Everything that the user is warned about for one cell.
struct CellProblems {
  // Recorded while the cell was measured or imported.
  std::vector<std::string> stored_warnings = {};
  analysis::Bias bias = {};
  analysis::TestOutcomes tests = {};
  // The share of class loading, if it is more than half.
  std::optional<double> dominant_class_loading = {};
  // Set only with `dominant_class_loading`: all tests already run in one JVM.
  bool has_suite_isolation = false;
  std::vector<DisturbedRepeat> disturbed_repeats = {};
  // The settings of the machine that changed between repeats.
  std::vector<std::string> changed_conditions = {};
  // Why its counting run failed, if it did.
  std::string counting_failure = {};
};
CellProblems ProblemsOf(const Store& store, const StoredCell& cell);

}  // namespace hotgrid
