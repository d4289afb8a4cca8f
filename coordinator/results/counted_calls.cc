#include "coordinator/results/counted_calls.h"

#include <algorithm>
#include <cmath>

#include "common/workload_kind.h"
#include "coordinator/results/validity.h"

namespace hotgrid {
namespace {

TestLink LinkOf(proto::Calls::Assumption::Reason reason) {
  switch (reason) {
    case proto::Calls::Assumption::REASON_SET_UP:
      return TestLink::kSetUp;
    case proto::Calls::Assumption::REASON_INITIALISER:
      return TestLink::kInitialiser;
    case proto::Calls::Assumption::REASON_THREAD:
      return TestLink::kThread;
    default:
      return TestLink::kSameJvm;
  }
}

}  // namespace

analysis::Maybe<CountedCalls> CountedCalls::Of(const Store& store, const StoredCell& cell) {
  using analysis::Undefined;
  if (!IsMeasured(cell)) return Undefined{"an imported cell has no calls"};
  const std::optional<Counting> counting = CountingOf(store, cell.key);
  if (!counting) return Undefined{"the cell was run without `count_calls`"};
  if (counting->is_done) return CountedCalls(store, cell, counting->key);
  return Undefined{counting->failure.empty() ? kNotCountedYet
                                             : "its counting run failed: " + counting->failure};
}

CountedCalls::CountedCalls(const Store& store, const StoredCell& cell, CountingKey key)
    : store_(&store),
      key_(key),
      totals_(ReadCallTotals(store, key)),
      tests_(ReadCountedTests(store, key)) {
  analysis::TestOutcomes outcomes = TestOutcomesOf(store, cell);
  for (const auto& [number, test] : tests_) {
    seconds_of_test_[test.name] = test.seconds;
    if (outcomes.left_out.contains(test.name) && !outcomes.run.contains(test.name)) {
      why_unlike_ = "the counting run had tests that this cell leaves out";
    }
    if (outcomes.run.erase(test.name) > 0 && test.failed && !outcomes.failed.contains(test.name)) {
      not_counted_.push_back({test.name, TestLink::kNotCounted, 0, test.seconds});
    }
  }
  for (const std::string& test : outcomes.run)
    not_counted_.push_back({test, TestLink::kNotCounted});
  if (cell.recipe->profiler().warmup_ms() > 0) why_unlike_ = "the calls include the warm-up";
  if (!RunTimeShowsSpeed(WorkloadKindOf(cell.recipe->project().workload()))) {
    why_unlike_ = "JMH runs for a set time, so it makes fewer calls while they are counted";
  }
}

CallFigures CountedCalls::FiguresOf(const std::string& method, uint64_t weight,
                                    const analysis::Cell& lists, const Slice& slice) const {
  using analysis::Undefined;
  const auto undefined = [](const Undefined& why) { return CallFigures{why, why}; };
  if (!slice.threads.empty()) return undefined({"calls are not counted by thread"});
  const auto total = totals_.find(method);
  if (total == totals_.end()) {
    return undefined({"it is not Java code of the project, or the counting run did not call it"});
  }
  uint64_t calls = total->second;
  if (!slice.tests.empty()) {
    // A test has a time only if the agent was told when it started.
    if (std::ranges::any_of(tests_, [](const auto& test) { return !test.second.seconds; })) {
      return undefined({"`launcher: build-tool` does not say which test made a call"});
    }
    calls = 0;
    for (const auto& [test, number] : ReadCallsByTest(*store_, key_, method)) {
      if (slice.HasTest(tests_.at(test).name)) calls += number;
    }
  }
  if (!why_unlike_.empty()) return {calls, Undefined{why_unlike_}};
  if (calls == 0) return {calls, Undefined{"these tests do not call it"}};
  return {calls, static_cast<double>(weight) / lists.Runs() / static_cast<double>(calls)};
}

std::set<std::string> CountedCalls::CallersOf(const std::string& method) const {
  std::set<std::string> names;
  for (const auto& [test, calls] : ReadCallsByTest(*store_, key_, method)) {
    names.insert(tests_.at(test).name);
  }
  return names;
}

std::vector<MethodTest> CountedCalls::TestsOf(const std::string& method,
                                              const std::vector<std::string>& sampled) const {
  // A test keeps its first link.
  std::map<std::string_view, MethodTest> chosen;
  const auto choose = [&](uint32_t number, TestLink link, uint64_t calls) {
    const CountedTest& test = tests_.at(number);
    chosen.try_emplace(test.name, MethodTest{test.name, link, calls, test.seconds});
  };
  for (const auto& [test, calls] : ReadCallsByTest(*store_, key_, method)) {
    choose(test, TestLink::kCalls, calls);
  }
  for (const auto& [test, reason] : ReadAssumedTests(*store_, key_, method)) {
    choose(test, LinkOf(reason), 0);
  }
  for (const MethodTest& test : not_counted_) chosen.try_emplace(test.name, test);
  for (const std::string& test : sampled) {
    const auto time = seconds_of_test_.find(test);
    chosen.try_emplace(test,
                       MethodTest{test, TestLink::kSampled, 0,
                                  time != seconds_of_test_.end() ? time->second : std::nullopt});
  }

  std::vector<MethodTest> tests;
  for (auto& [name, test] : chosen) tests.push_back(std::move(test));
  std::ranges::stable_sort(tests, {},
                           [](const auto& test) { return test.seconds.value_or(INFINITY); });
  return tests;
}

CallFigures CallFiguresOf(const analysis::Maybe<CountedCalls>& calls, const std::string& method,
                          uint64_t weight, const analysis::Cell& lists, const Slice& slice) {
  if (calls) return calls->FiguresOf(method, weight, lists, slice);
  return {analysis::Undefined{calls.reason()}, analysis::Undefined{calls.reason()}};
}

}  // namespace hotgrid
