#include "coordinator/output/text/cell_warnings.h"

#include <spdlog/spdlog.h>

#include "common/text.h"
#include "coordinator/output/tables/statistics_tables.h"

namespace hotgrid {
namespace {

std::string DescribeFailures(const analysis::TestOutcomes& tests) {
  std::string text =
      fmt::format("{} of its {} failed, and their samples count: {}", tests.failed.size(),
                  Count(tests.run.size(), "test"), AbbreviatedList(tests.failed));
  if (!tests.failed_only_profiled.empty()) {
    text += fmt::format("; of those, these passed without the profiler: {}",
                        AbbreviatedList(tests.failed_only_profiled));
  }
  return text +
         ". A test that fails may end early, and then its methods look colder than they are. Mend "
         "such tests, or leave them out with `tests: {exclude: [...]}`";
}

}  // namespace

std::vector<std::string> DescribeProblems(const CellProblems& problems) {
  std::vector<std::string> warnings = problems.stored_warnings;
  if (problems.bias.is_biased()) warnings.push_back("it is biased: " + problems.bias.Explanation());
  if (!problems.tests.failed.empty()) warnings.push_back(DescribeFailures(problems.tests));
  if (problems.dominant_class_loading) {
    warnings.push_back(
        fmt::format("{} of its profile is class loading, so the list mostly shows which methods "
                    "touch a class first; {}",
                    Percent(*problems.dominant_class_loading),
                    problems.has_suite_isolation ? "give it a longer workload"
                                                 : "`isolation: suite` loads each once"));
  }
  if (!problems.disturbed_repeats.empty()) {
    warnings.push_back(DescribeDisturbance(problems.disturbed_repeats) +
                       ". Those repeats count, so times may be too long and intervals too wide. "
                       "`--restart` in `hotgrid run` measures the cell again");
  }
  if (!problems.changed_conditions.empty()) {
    warnings.push_back(fmt::format(
        "the machine's {} changed between its repeats, so their times may not be comparable. The "
        "view `noise` shows when, and `--restart` in `hotgrid run` measures the cell again",
        Join(problems.changed_conditions, " and ")));
  }
  if (!problems.counting_failure.empty()) {
    warnings.push_back(fmt::format(
        "it has no calls, and only the tests that were sampled, since its counting run failed: {}. "
        "The next run tries again, unless the project has `count_calls: false`",
        problems.counting_failure));
  }
  return warnings;
}

std::vector<std::string> AllWarnings(const Store& store, const StoredCell& cell) {
  return DescribeProblems(ProblemsOf(store, cell));
}

void LogWarnings(const std::string& cell, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) spdlog::warn("{}: {}", cell, Printable(warning));
}

void LogWarnings(const Store& store, const StoredCell& cell) {
  LogWarnings(cell.name, AllWarnings(store, cell));
}

void LogWarningsAfterRun(const Store& store, const StoredCell& cell) {
  CellProblems problems = ProblemsOf(store, cell);
  problems.stored_warnings.clear();
  LogWarnings(cell.name, DescribeProblems(problems));
}

}  // namespace hotgrid
