#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "proto/job.pb.h"
#include "worker/project/suite/suite.h"
#include "worker/project/workspace.h"
#include "worker/trial/build_difference.h"
#include "worker/workload/overlay.h"

namespace hotgrid {

// What an attempt gives the code that screens or times its lot.
struct LotContext {
  // Nothing is checked out yet.
  const Workspace& workspace;
  // The folder of the archives that the lot names.
  fs::path archives;
  std::function<void(const char*)> enter_phase;
  std::function<void(proto::Event)> record;
};

// Returns the folder for LotContext::archives. `uploads` has the job's own archive.
fs::path UnpackArchivesOfLot(const Workspace& workspace, const fs::path& uploads);

// The version is at fault, and the trial goes on without it. It is no Error, so that code which
// recovers from those does not catch it.
class BrokenVersion : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A version, as what turns the baseline's build into its own. So both run at the same path.
struct VersionBuild {
  Overlay files;
  BuildDifference difference = {};
  // The baseline's suites with the version's libraries. Empty: the baseline's as they are.
  std::vector<Suite> suites = {};
  // The version has changed tests, and the baseline's run in their place.
  bool changes_tests = false;
  // The changed files that are neither built nor on a class path, such as data or a README. They
  // may be the tests' input, so `files` has none of them.
  struct OtherFiles {
    std::set<std::string> names;
    // `files`, and these too.
    Overlay whole;
  };
  std::optional<OtherFiles> other_files = {};
};

// What one run took.
struct RunCost {
  // See Timing in trial.proto.
  double cost = 0;
  double seconds = 0;
  // Of each test, in the order in which they run. Empty where that is not known.
  std::vector<double> test_seconds = {};
};

// The built baseline of a lot: its tests, or its command. The functions throw BrokenVersion if the
// version is at fault, and Error for any other failure.
class Subject {
 public:
  virtual ~Subject() = default;

  // Its files go into the new folder `storage`.
  virtual VersionBuild Build(const proto::Lot::Candidate& candidate, const fs::path& storage) = 0;

  // Runs the version to see that it works, and adds what that shows to `screening`.
  virtual void Check(const VersionBuild& version, proto::Screening& screening) = 0;

  // Runs a version that has `other_files` once more, with those.
  virtual void CheckOtherFiles(const VersionBuild& /*version*/) {}

  // One whole run, in fresh JVMs and without a profiler. Null stands for the baseline.
  virtual RunCost Time(const VersionBuild* version) = 0;
};

// For a run of a version, where the baseline's took this long. One that takes longer hangs.
inline Duration HangLimitFor(double baseline_seconds) {
  return std::chrono::seconds(3) +
         std::chrono::ceil<Duration>(10 * std::chrono::duration<double>(baseline_seconds));
}

// Those of the job's lot for which it still owes a result, in their order.
std::vector<const proto::Lot::Candidate*> CandidatesLeftIn(const proto::Job& job);

// Builds the baseline with the workload that the recipe names, and runs it once.
std::unique_ptr<Subject> BuildSubject(const LotContext& context);

}  // namespace hotgrid
