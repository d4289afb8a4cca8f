#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/cells.h"
#include "proto/calls.pb.h"

// Counting runs, and their exact calls. Write inside a Store::Transaction.

namespace hotgrid {

// Identifies the counting run that a project's cells on one JDK share.
using CountingKey = int64_t;

struct Counting {
  CountingKey key = 0;
  bool is_done = false;
  // Why its last job failed, unless it is done.
  std::string failure;
  bool has_failed_in_latest_run = false;
};

// Gives the cell the counting run that the request asks for, or none.
void PlanCounting(Store& store, CellKey cell, const CellRequest& request);
// Gives the cell, and those that share its counting run, one that has no calls yet.
void RestartCounting(Store& store, CellKey cell);

// Returns nothing for a cell without `count_calls`.
std::optional<Counting> CountingOf(const Store& store, CellKey cell);

// Both do nothing if the job's counting run is done already.
void AddCalls(Store& store, const std::string& job, const proto::Calls& calls);
void FailCounting(Store& store, const std::string& job, const std::string& cause);

struct CountedTest {
  std::string name;
  // In the counting run. Not known where the build tool started the JVM.
  std::optional<double> seconds;
  bool failed = false;
};
// By their numbers.
std::map<uint32_t, CountedTest> ReadCountedTests(const Store& store, CountingKey counting);

// The calls of each method that was called, by its label.
std::map<std::string, uint64_t> ReadCallTotals(const Store& store, CountingKey counting);

// Both are by the numbers of tests. Of several reasons, a test has the first in the enum.
std::map<uint32_t, uint64_t> ReadCallsByTest(const Store& store, CountingKey counting,
                                             const std::string& method);
std::map<uint32_t, proto::Calls::Assumption::Reason> ReadAssumedTests(const Store& store,
                                                                      CountingKey counting,
                                                                      const std::string& method);

}  // namespace hotgrid
