#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/error.h"
#include "proto/job.pb.h"
#include "worker/profilers/profiler_result.h"
#include "worker/project/workspace.h"
#include "worker/workload/folder_backup.h"

namespace hotgrid {

// One repeat: the pooled results of job.forks runs of the workload. The profile is labelled, and
// its stacks have their tests. `files` is empty unless job.keep_recordings is set, and those files
// exist until the next repeat starts.
struct Measurement : ProfilerResult {
  // The elapsed and CPU time of the measured processes only.
  double seconds = 0;
  double cpu_seconds = 0;
  // For provenance: the first launch of each module, as a shell command.
  std::vector<std::string> commands = {};
  std::vector<proto::Test> failed_tests = {};
  std::vector<proto::Score> scores = {};
};

// Thrown when a selected test hangs, ends its JVM or does not run, in two tries at one repeat. The
// cell then starts again without that test.
class BadTest : public Error {
 public:
  BadTest(proto::TestList::LeftOut left_out, const std::string& cause)
      : Error("{}", cause), left_out_(std::move(left_out)) {}

  const proto::TestList::LeftOut& left_out() const { return left_out_; }

 private:
  proto::TestList::LeftOut left_out_;
};

// A built project, ready to be measured. There is one for each WorkloadKind. Its functions throw
// InputError for a failure that will happen again, and Error for any other.
class Workload {
 public:
  virtual ~Workload() = default;

  // A digest of the libraries that it runs with. It does not depend on their paths. The libraries
  // of a command or JMH are complete only after the first call of Measure.
  virtual std::string Dependencies() const = 0;

  // Runs the tests without a profiler, and returns those that each repeat must run. The list is
  // empty for a kind without tests.
  virtual proto::TestList SelectTests() = 0;

  // Measures one repeat within job.timeouts.repeat_ms. Before each run, it restores the files to
  // their state after the build.
  virtual Measurement Measure(const proto::TestList& tests) = 0;

  // Runs the workload once with the counting agent and no profiler, within the same time.
  virtual proto::Calls CountCalls(const proto::TestList& tests) = 0;

  // The checkout as the build left it.
  virtual FolderBackup& files() = 0;
};

// Builds the project within job.timeouts.build_ms. The workspace must outlive the workload.
std::unique_ptr<Workload> BuildWorkload(const Workspace& workspace);

}  // namespace hotgrid
