#include "coordinator/analysis/calling_tests.h"

#include <algorithm>
#include <map>
#include <utility>

#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/sets.h"

namespace hotgrid::analysis {
namespace {

TestPattern PatternOf(const std::vector<double>& appearances, double repeats) {
  if (appearances.empty()) return TestPattern::kNoneInHalf;
  const auto [least, most] = std::ranges::minmax(appearances);
  if (10 * least >= 9 * repeats) return TestPattern::kAllNearlyAlways;
  if (most == repeats) return TestPattern::kSomeAlways;
  return 2 * most >= repeats ? TestPattern::kSomeInHalf : TestPattern::kNoneInHalf;
}

}  // namespace

std::vector<CallingTests> CallingTestsOf(const Cell& cell) {
  const std::vector<bool> members = Members(cell, MethodSet::kIntersection);
  std::vector<std::vector<uint32_t>> sightings(cell.methods.size());
  for (const Repeat& repeat : cell.repeats) {
    for (const Entry& entry : repeat.entries) {
      if (!members[entry.method]) continue;
      std::vector<uint32_t>& seen = sightings[entry.method];
      seen.insert(seen.end(), entry.tests.begin(), entry.tests.end());
    }
  }

  std::vector<CallingTests> methods;
  std::vector<double> counts(cell.tests.size());
  for (uint32_t method = 0; method < members.size(); ++method) {
    if (!members[method]) continue;
    CallingTests& tests = methods.emplace_back(CallingTests{method});
    for (const uint32_t test : sightings[method]) ++counts[test];
    for (const uint32_t test : sightings[method]) {
      if (counts[test] > 0) tests.appearances.push_back(std::exchange(counts[test], 0));
    }
    tests.pattern = PatternOf(tests.appearances, static_cast<double>(cell.repeats.size()));
  }
  return methods;
}

Maybe<TestStability> SummariseTests(const std::vector<CallingTests>& methods) {
  if (methods.empty()) return Undefined{"no method is in every repeat"};
  TestStability stability;
  std::vector<double> appearances;
  for (const CallingTests& tests : methods) {
    ++stability.patterns.at(static_cast<size_t>(tests.pattern));
    appearances.insert(appearances.end(), tests.appearances.begin(), tests.appearances.end());
  }
  if (appearances.empty()) return Undefined{"no test was seen calling these methods"};
  stability.median = Median(appearances);
  stability.iqr = Iqr(appearances);
  stability.mean = Mean(appearances);
  return stability;
}

Maybe<TestsFound> TestsFoundIn(
    const Cell& cell, const std::function<std::set<std::string>(const std::string&)>& true_tests) {
  // For each method and test, the repeats that have the pair.
  std::vector<std::map<uint32_t, uint64_t>> sightings(cell.methods.size());
  for (const Repeat& repeat : cell.repeats) {
    for (const Entry& entry : repeat.entries) {
      for (const uint32_t test : entry.tests) ++sightings[entry.method][test];
    }
  }
  TestsFound found;
  std::vector<double> parts;
  for (uint32_t method = 0; method < cell.methods.size(); ++method) {
    const std::set<std::string> tests = true_tests(cell.methods[method]);
    if (tests.empty()) continue;
    double seen = 0;
    for (const auto& [test, repeats] : sightings[method]) {
      if (!tests.contains(cell.tests[test])) continue;
      ++seen;
      found.per_repeat += static_cast<double>(repeats);
    }
    found.pooled += seen;
    found.pairs += tests.size();
    parts.push_back(seen / static_cast<double>(tests.size()));
  }
  if (parts.empty()) return Undefined{"no test is known to call a listed method"};
  found.methods = parts.size();
  found.pooled /= static_cast<double>(found.pairs);
  found.per_repeat /= static_cast<double>(found.pairs * cell.repeats.size());
  found.median = Median(parts);
  return found;
}

}  // namespace hotgrid::analysis
