#pragma once

#include <memory>

#include "common/profile/labels.h"
#include "worker/profilers/profiler.h"
#include "worker/project/build/build_tool.h"
#include "worker/workload/unprofiled_run.h"
#include "worker/workload/workload.h"

namespace hotgrid {

// The tests of a Maven or Gradle build, with the parts that a trial runs them by.
class TestWorkload : public Workload {
 public:
  virtual const BuildResult& build() const = 0;
  virtual const TestHarness& harness() const = 0;
  virtual Labeller& labeller() = 0;
};

// Builds the project. Throws InputError if it has no build file, or its build runs no tests.
// `marks` says how hotgrid's runner is to mark each test.
std::unique_ptr<TestWorkload> BuildTestWorkload(const Workspace& workspace, TestMarkKind marks);

}  // namespace hotgrid
