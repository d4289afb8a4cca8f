#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"

// How reliably repeats find the same tests calling a method.

namespace hotgrid::analysis {

// A method gets the first pattern that matches.
enum class TestPattern {
  kAllNearlyAlways,  // Every test is seen in at least 90% of the repeats.
  kSomeAlways,       // Some test is seen in all.
  kSomeInHalf,       // Some test is seen in at least half.
  kNoneInHalf,       // No test is, which includes a method that has no test.
};
inline constexpr size_t kTestPatterns = 4;

struct CallingTests {
  // An index into Cell::methods.
  uint32_t method = 0;
  // For each test that was ever seen calling the method, the number of repeats in which it was.
  std::vector<double> appearances = {};
  TestPattern pattern = TestPattern::kNoneInHalf;
};

// Returns an entry for each method of the cell's intersection.
std::vector<CallingTests> CallingTestsOf(const Cell& cell);

struct TestStability {
  // The number of methods with each TestPattern.
  std::array<double, kTestPatterns> patterns = {};
  // These summarise the appearances of all pairs of a method and a test.
  double median = 0;
  double iqr = 0;
  double mean = 0;
};
Maybe<TestStability> SummariseTests(const std::vector<CallingTests>& methods);

// What part of the tests that truly call the listed methods sampling has found.
struct TestsFound {
  // The listed methods that a test calls, and the pairs of such a method and one of its tests.
  uint64_t methods = 0;
  uint64_t pairs = 0;
  // The part of those pairs that any repeat has, and that one repeat has on average.
  double pooled = 0;
  double per_repeat = 0;
  // Over the methods, of the part of each one's tests that any repeat has.
  double median = 0;
};
// `true_tests` gets a method's label.
Maybe<TestsFound> TestsFoundIn(
    const Cell& cell, const std::function<std::set<std::string>(const std::string&)>& true_tests);

}  // namespace hotgrid::analysis
