#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "common/profile/labels.h"
#include "common/profile/ranking.h"
#include "proto/calls.pb.h"
#include "worker/workload/counter/call_log.h"

namespace hotgrid {

// A test that a JVM started.
struct StartedTest {
  // As in Profile::tests.
  std::string name;
  // See TestId.
  std::string root;
  bool failed = false;
};

// Adds up the calls of a run's JVMs by method and test, and works out which other tests may depend
// on each method.
class CallTotals {
 public:
  // `tests` is empty for a command.
  void Add(const CallLog& log, const std::vector<StartedTest>& tests);

  // Has only the methods that are the project's by `attribution`.
  proto::Calls Finish(Labeller& labeller, const Attribution& attribution) &&;

 private:
  using Reason = proto::Calls::Assumption::Reason;
  // The first and the last of some tests, as indexes into `tests_`.
  using Range = std::pair<uint32_t, uint32_t>;

  struct MethodTotals {
    Method method;
    bool is_bridge = false;
    uint64_t outside_tests = 0;
    // A test may occur several times.
    std::vector<std::pair<uint32_t, uint64_t>> by_test = {};
    std::set<std::pair<Reason, Range>> assumed = {};
  };
  class Jvm;

  uint32_t IndexOfTest(const std::string& name);
  MethodTotals& TotalsOf(const CallLog::CountedMethod& counted);
  static proto::Calls::Method MessageOf(const std::vector<const MethodTotals*>& methods);

  std::vector<proto::Calls::Test> tests_;
  std::map<std::string, uint32_t> test_indexes_;
  // By class, name and descriptor.
  std::map<std::tuple<std::string, std::string, std::string>, MethodTotals> methods_;
};

}  // namespace hotgrid
