#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/analysis/call_graph.h"
#include "coordinator/analysis/main_tests.h"
#include "coordinator/analysis/shares.h"
#include "coordinator/results/ranked_profile.h"

// The figures of `top`.

namespace hotgrid {

// The functions below take this, so that the stacks are read only once.
struct StackSums {
  analysis::InclusiveShares inclusive;
  // Empty if there is only one test, which would always be the main one.
  analysis::MainTests main_tests;
};
StackSums SumStacks(const RankedProfile& profile);

// The share of the stacks that were cut off, if it is large enough to distort inclusive shares.
std::optional<double> NotableTruncation(const analysis::InclusiveShares& inclusive);

struct HotMethodList {
  struct Row {
    std::string label;
    analysis::MethodShare share;
    // The standard error of its number of samples. Defined only for a single repeat.
    analysis::Figure samples_error;
    analysis::Figure inclusive_share;
    // The most that removing the method can gain, as a factor.
    analysis::Figure max_speedup;
    CallFigures calls;
    std::optional<analysis::MainTest> main_test;
  };

  // Of all methods, also those past the limit.
  Tally total;
  // The samples are counts of an unknown kind, and may be bytes.
  bool may_count_bytes = false;
  // The weight that inclusive shares are fractions of. None if the stacks have no callers.
  std::optional<uint64_t> inclusive_weight = {};
  // RankedProfile::origins, the one with the most samples first.
  std::vector<std::pair<std::string, Tally>> origins = {};
  std::optional<analysis::MainTest> main_test = {};
  // The hottest first.
  std::vector<Row> rows = {};
};
HotMethodList HotMethodsOf(const RankedProfile& profile, const StackSums& sums, size_t limit);

// The label that equals `wanted`, or else those with it as their method's name, or else those that
// contain it. Spaces do not count. A method that was called counts even if it has no sample. The
// heaviest comes first.
std::vector<std::string> MatchingMethods(const RankedProfile& profile,
                                         const analysis::InclusiveShares& inclusive,
                                         const std::string& wanted);

// The samples that have one method on their stack.
struct MethodBreakdown {
  struct Part {
    std::string name;
    Tally tally;
    // A fraction of the method's weight.
    analysis::Figure share;
  };

  // One of the tests to choose for the method, with its samples that have the method on their
  // stack.
  struct Test {
    MethodTest test;
    Part samples;
  };

  std::string label;
  uint64_t weight = 0;
  // The weight of all stacks, and the method's fraction of it.
  uint64_t total_weight = 0;
  analysis::Figure inclusive_share;
  analysis::Figure max_speedup;
  // Each splits the method's weight. The heaviest part comes first.
  std::vector<Part> callers;
  std::vector<Part> callees;
  std::vector<Part> lines;
  CallFigures calls;
  // The cheapest first. Empty if the calls were not counted.
  std::vector<Test> tests = {};
};
// The profile must have stacks.
MethodBreakdown BreakdownOf(const RankedProfile& profile,
                            const analysis::InclusiveShares& inclusive, const std::string& label);

}  // namespace hotgrid
