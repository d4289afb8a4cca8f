#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/profile/slice.h"
#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"
#include "coordinator/store/calls.h"

// The exact calls of a cell's methods, and the tests to choose for each.

namespace hotgrid {

inline constexpr char kNotCountedYet[] = "its calls are not counted yet; run the matrix again";

// Why a test is chosen for a method.
enum class TestLink {
  kCalls,
  // These four are proto::Calls::Assumption's reasons.
  kSetUp,
  kInitialiser,
  kThread,
  kSameJvm,
  // A repeat has a sample of the test in the method, though the counting run saw no such call.
  kSampled,
  // The counting run lacks the test, or it failed only there. So it may call any method.
  kNotCounted,
};

struct MethodTest {
  std::string name;
  TestLink link = TestLink::kCalls;
  // 0 unless the link is kCalls.
  uint64_t calls = 0;
  // The test's whole time in the counting run.
  std::optional<double> seconds = {};
};

struct CallFigures {
  // In one run of the workload.
  analysis::Maybe<uint64_t> calls = {};
  analysis::Figure weight_per_call = {};
};

// The store must outlive it.
class CountedCalls {
 public:
  // Undefined, with the reason, for a cell that has no calls.
  static analysis::Maybe<CountedCalls> Of(const Store& store, const StoredCell& cell);

  // The calls of each method that was called, by its label.
  const std::map<std::string, uint64_t>& totals() const { return totals_; }

  // `weight` is the method's in all repeats of `lists`, which hold only the samples of `slice`.
  CallFigures FiguresOf(const std::string& method, uint64_t weight, const analysis::Cell& lists,
                        const Slice& slice) const;

  // The tests that call the method.
  std::set<std::string> CallersOf(const std::string& method) const;
  // Those, and every other test that may depend on the method. The cheapest comes first. `sampled`
  // are the tests in which the method got a sample.
  std::vector<MethodTest> TestsOf(const std::string& method,
                                  const std::vector<std::string>& sampled) const;

 private:
  CountedCalls(const Store& store, const StoredCell& cell, CountingKey key);

  const Store* store_;
  CountingKey key_;
  std::map<std::string, uint64_t> totals_;
  std::map<uint32_t, CountedTest> tests_;
  std::map<std::string, std::optional<double>> seconds_of_test_;
  std::vector<MethodTest> not_counted_;
  // Why the samples and the calls are not of the same work. Empty if they are.
  std::string why_unlike_;
};

// As CountedCalls::FiguresOf, and undefined for the same reason if `calls` is.
CallFigures CallFiguresOf(const analysis::Maybe<CountedCalls>& calls, const std::string& method,
                          uint64_t weight, const analysis::Cell& lists, const Slice& slice = {});

}  // namespace hotgrid
