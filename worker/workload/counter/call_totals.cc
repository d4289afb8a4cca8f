#include "worker/workload/counter/call_totals.h"

#include <algorithm>

namespace hotgrid {
namespace {

using Assumption = proto::Calls::Assumption;

// The ranges must come in the order of their first tests.
void AppendRange(uint32_t first, uint32_t last,
                 google::protobuf::RepeatedPtrField<proto::Calls::Range>& ranges) {
  if (ranges.empty() || first > ranges.rbegin()->last() + 1) ranges.Add()->set_first(first);
  ranges.rbegin()->set_last(std::max(ranges.rbegin()->last(), last));
}

}  // namespace

// Adds one JVM's log to the totals.
class CallTotals::Jvm {
 public:
  Jvm(CallTotals& totals, const CallLog& log, const std::vector<StartedTest>& started)
      : log_(log), tests_from_(log.periods.size() + 1) {
    for (const CallLog::Period& period : log.periods) {
      test_of_period_.emplace_back();
      if (period.test.empty()) continue;
      has_marks_ = true;
      proto::Calls::Test& test =
          totals.tests_[*(test_of_period_.back() = totals.IndexOfTest(period.test))];
      test.set_seconds(test.seconds() + static_cast<double>(period.nanoseconds) / 1e9);
    }
    for (const StartedTest& test : started) {
      const uint32_t index = totals.IndexOfTest(test.name);
      if (test.failed) totals.tests_[index].set_failed(true);
      Include(index, all_tests_);
      Include(index, tests_of_root_[test.root]);
    }
    if (!has_marks_ && started.size() == 1) {
      std::ranges::fill(test_of_period_, all_tests_->first);
    }
    for (size_t period = log.periods.size(); period-- > 0;) {
      tests_from_[period] = tests_from_[period + 1];
      Include(test_of_period_[period], tests_from_[period]);
    }
    for (const CallLog::Life& life : log.lives) {
      for (size_t period = life.first; period <= life.last; ++period) {
        Include(test_of_period_[period], tests_of_thread_[life.thread]);
      }
    }
    for (const CallLog::CountedMethod& method : log.methods) {
      methods_.push_back(&totals.TotalsOf(method));
    }
  }

  void AddCalls() {
    for (size_t period = 0; period < log_.periods.size(); ++period) {
      for (const CallLog::Calls& calls : log_.periods[period].calls) AddCalls(period, calls);
    }
  }

 private:
  // A range may so have tests in it that were not included, which errs towards listing a test.
  static void Include(std::optional<uint32_t> test, std::optional<Range>& range) {
    if (!test) return;
    range = range ? Range(std::min(range->first, *test), std::max(range->second, *test))
                  : Range(*test, *test);
  }

  void AddCalls(size_t period, const CallLog::Calls& calls) {
    MethodTotals& method = *methods_[calls.method];
    const auto assume = [&](Reason reason, const std::optional<Range>& tests) {
      if (tests) method.assumed.emplace(reason, *tests);
    };
    if (const std::optional<uint32_t> test = test_of_period_[period]) {
      method.by_test.emplace_back(*test, calls.number);
    } else {
      method.outside_tests += calls.number;
      const std::string& root = log_.periods[period].root;
      assume(has_marks_ ? Assumption::REASON_SET_UP : Assumption::REASON_SAME_JVM,
             root.empty() ? all_tests_ : tests_of_root_[root]);
    }
    if (calls.are_in_initialiser) assume(Assumption::REASON_INITIALISER, tests_from_[period]);
    if (const auto tests = tests_of_thread_.find(calls.thread); tests != tests_of_thread_.end()) {
      assume(Assumption::REASON_THREAD, tests->second);
    }
  }

  const CallLog& log_;
  // The runner told the agent where each test starts and ends.
  bool has_marks_ = false;
  std::vector<MethodTotals*> methods_;
  std::vector<std::optional<uint32_t>> test_of_period_;
  // For each period, its test and all later ones.
  std::vector<std::optional<Range>> tests_from_;
  std::optional<Range> all_tests_;
  std::map<std::string, std::optional<Range>> tests_of_root_;
  std::map<uint32_t, std::optional<Range>> tests_of_thread_;
};

void CallTotals::Add(const CallLog& log, const std::vector<StartedTest>& tests) {
  Jvm(*this, log, tests).AddCalls();
}

uint32_t CallTotals::IndexOfTest(const std::string& name) {
  const auto [entry, is_new] = test_indexes_.try_emplace(name, tests_.size());
  if (is_new) tests_.emplace_back().set_name(name);
  return entry->second;
}

CallTotals::MethodTotals& CallTotals::TotalsOf(const CallLog::CountedMethod& counted) {
  const Method& method = counted.method;
  return methods_
      .try_emplace({method.class_name, method.name, method.descriptor},
                   MethodTotals{method, counted.is_bridge})
      .first->second;
}

proto::Calls::Method CallTotals::MessageOf(const std::vector<const MethodTotals*>& methods) {
  // A bridge that has its target's label would count each call a second time.
  const bool are_all_bridges = std::ranges::all_of(methods, &MethodTotals::is_bridge);
  proto::Calls::Method message;
  std::map<uint32_t, uint64_t> by_test;
  std::set<std::pair<Reason, Range>> assumed;
  for (const MethodTotals* method : methods) {
    if (method->is_bridge && !are_all_bridges) continue;
    message.set_calls_outside_tests(message.calls_outside_tests() + method->outside_tests);
    for (const auto& [test, calls] : method->by_test) by_test[test] += calls;
    assumed.insert(method->assumed.begin(), method->assumed.end());
  }

  std::map<uint64_t, proto::Calls::Count> counts;
  for (const auto& [test, calls] : by_test) AppendRange(test, test, *counts[calls].mutable_tests());
  for (auto& [calls, count] : counts) {
    count.set_calls(calls);
    *message.add_counts() = std::move(count);
  }
  for (const auto& [reason, range] : assumed) {
    auto& assumptions = *message.mutable_assumptions();
    if (assumptions.empty() || assumptions.rbegin()->reason() != reason) {
      assumptions.Add()->set_reason(reason);
    }
    AppendRange(range.first, range.second, *assumptions.rbegin()->mutable_tests());
  }
  return message;
}

proto::Calls CallTotals::Finish(Labeller& labeller, const Attribution& attribution) && {
  Profile called;
  std::vector<const MethodTotals*> totals;
  for (const auto& [key, method] : methods_) {
    if (method.outside_tests == 0 && method.by_test.empty()) continue;
    called.methods.push_back(method.method);
    totals.push_back(&method);
  }
  called = labeller.Label(std::move(called));
  std::map<std::string, std::vector<const MethodTotals*>> by_label;
  for (size_t i = 0; i < totals.size(); ++i) {
    const Method& method = called.methods[i];
    if (attribution.IsProjectCode(method)) by_label[method.label].push_back(totals[i]);
  }

  proto::Calls calls;
  calls.mutable_tests()->Add(tests_.begin(), tests_.end());
  for (const auto& [label, methods] : by_label) {
    (*calls.add_methods() = MessageOf(methods)).set_label(label);
  }
  return calls;
}

}  // namespace hotgrid
