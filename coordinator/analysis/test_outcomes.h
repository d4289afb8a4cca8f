#pragma once

#include <set>
#include <string>

namespace hotgrid::analysis {

// The names of a cell's tests, by outcome. All sets are empty if it runs no tests, or was imported.
struct TestOutcomes {
  std::set<std::string> run = {};
  // Those that failed in at least one repeat. Their samples count.
  std::set<std::string> failed = {};
  // Those of `failed` that passed in the run without a profiler.
  std::set<std::string> failed_only_profiled = {};
  std::set<std::string> left_out = {};
  // Those that have several invocations.
  std::set<std::string> parameterised = {};
};

inline constexpr char kTestsDiffer[] = "the cells' tests or their outcomes differ";

// A clause that names the tests which only one side runs or fails. Empty if there are none.
std::string DifferenceOf(const TestOutcomes& first, const TestOutcomes& second);

}  // namespace hotgrid::analysis
