#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worker/project/suite/launcher.h"
#include "worker/project/workspace.h"
#include "worker/workload/deadline.h"
#include "worker/workload/slow_tests.h"

namespace hotgrid {

// A test, or a whole class, that cannot be profiled.
struct TestFault {
  TestId test;
  std::string reason;
};

// How one test JVM ended.
struct JvmOutcome {
  // The shell command that started it.
  std::string command;
  Exit exit;
  Journal journal;
  // The test that hung or ended the JVM. If unset, the JVM did all that was requested.
  std::optional<TestFault> fault = {};
};

// Runs test JVMs within the time limits of one repeat.
class Supervisor {
 public:
  Supervisor(const Workspace& workspace, Launcher& launcher, SlowTests& slow_tests,
             RepeatDeadline deadline)
      : workspace_(workspace), launcher_(launcher), slow_tests_(slow_tests), deadline_(deadline) {}

  // Sets the launch's folder and runs its JVM. Throws for a failure that no test caused.
  JvmOutcome Run(Launch launch);

 private:
  // Whether a thread that a test left running ended the JVM by itself. It may run a JVM to see.
  bool IsEndedByEarlierTest(const JvmOutcome& jvm, const Launch& launch);
  // Reports a slow test. Returns the time until the next check, which is not above zero if the JVM
  // is to be killed.
  Duration CheckProgress(const Launch& launch);
  Duration TimeUntilSlow(const Launch& launch) const;
  std::string ReasonFor(const TestId& at_fault, const Exit& exit) const;

  const Workspace& workspace_;
  Launcher& launcher_;
  SlowTests& slow_tests_;
  RepeatDeadline deadline_;
};

// Returns the fault unchanged if its test is in the batch. Otherwise that test ran because its root
// cannot run without it, and the fault of the whole root is returned. Throws Error if the root is
// not in the batch either.
TestFault FaultInBatch(const std::vector<TestId>& batch, TestFault fault);

// Why a JVM that ended normally did not start the test.
std::string WhyNotStarted(const TestId& test, const Journal& journal);
// Whether the test itself asked for that, so that it is no fault.
bool WasSkipped(const TestId& test, const Journal& journal);

}  // namespace hotgrid
