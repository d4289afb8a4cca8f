#pragma once

#include <vector>

#include "worker/project/suite/launcher.h"
#include "worker/project/workspace.h"
#include "worker/workload/folder_backup.h"
#include "worker/workload/slow_tests.h"
#include "worker/workload/suite_results.h"

namespace hotgrid {

// The project has no build that runs tests, or that build finds none.
class NoTests : public InputError {
 public:
  using InputError::InputError;
};

// A built project's tests, and the means to run them.
struct TestHarness {
  const Workspace& workspace;
  const std::vector<Suite>& suites;
  Launcher& launcher;
  // The same object as `launcher` with `launcher: build-tool`.
  Launcher& build_tool;
  FolderBackup& backup;
  SlowTests& slow_tests;
};

// Lists each suite's tests, and runs those that the matrix selects in the same way as a repeat, but
// without a profiler. Returns the tests to profile, and those left out with their reasons. Throws
// InputError if no test can be profiled.
proto::TestList RunTestsUnprofiled(const TestHarness& harness);

// Each suite's tests, and which of them would be left out, as far as a listing shows.
std::vector<SuiteResults> ListTests(const TestHarness& harness);

}  // namespace hotgrid
