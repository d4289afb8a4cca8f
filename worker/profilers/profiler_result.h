#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/profile/builder.h"
#include "common/profile/collection.h"
#include "common/profile/thread_time.h"
#include "worker/profilers/jvm_facts.h"

namespace hotgrid {

// What a profiler recorded in one or more JVMs.
struct ProfilerResult {
  Profile profile;
  uint32_t jvms = 0;
  // See proto::Setup.
  std::string engine = {};
  // The garbage collections. Unset if they were not recorded in every JVM.
  std::optional<std::vector<Collection>> collections = {};
  // These three are 0 without a profiler.
  ThreadTime thread_time = {};
  double jvm_cpu_seconds = 0;
  // Of the workload's other processes. A Recording knows only those that its JVMs started.
  double unprofiled_cpu_seconds = 0;
  // Warnings on why the profile may mislead. They contain no measured numbers, so that all repeats
  // give the same text and a cell gets each warning once.
  std::set<std::string> caveats = {};
  // The profiler's output files.
  std::vector<fs::path> files = {};
  // The absolute paths on the JVMs' class paths and module paths.
  std::set<fs::path> libraries = {};
  // What the JVMs had, without the options that hotgrid adds to record them.
  std::set<JvmFacts> jvm_facts = {};
};

// Adds a caveat if the profiler lost more than 2% of the samples.
void AddLostSamplesCaveat(ProfilerResult& result);
// Adds a caveat if over a tenth of the CPU time went to processes that were not profiled.
void AddUnprofiledWorkCaveat(ProfilerResult& result);

// Adds up the results of several JVMs.
class ProfilerResultPool {
 public:
  // Throws Error if the result has another engine than the earlier ones.
  void Add(ProfilerResult result);
  // Returns the sum. Add must have been called.
  ProfilerResult Finish() &&;

 private:
  bool is_empty_ = true;
  std::optional<ProfileBuilder> profiles_;
  ProfilerResult sum_;
};

}  // namespace hotgrid
