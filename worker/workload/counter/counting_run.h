#pragma once

#include <vector>

#include "worker/profilers/recording.h"
#include "worker/project/workspace.h"
#include "worker/workload/counter/call_totals.h"

namespace hotgrid {

// Writes the jar that has the counting agent and ClassDigests.java.
void WriteToolsJar(const fs::path& file);

// Counts the calls in one run of a workload, which may have several processes.
class CountingRun {
 public:
  // `main_classes` are the folders and jars of the project's code, unless the job names packages.
  CountingRun(const Workspace& workspace, const std::vector<fs::path>& main_classes);

  // Prepares the next process. The recording's options load the counting agent, and no profiler.
  Recording NewRecording();
  // Adds the calls of that process's JVMs. Throws if any may be missing.
  void Add(const Recording& recording, const Exit& exit,
           const std::vector<StartedTest>& tests = {});

  proto::Calls Finish(Labeller& labeller) &&;

 private:
  const Workspace& workspace_;
  fs::path folder_;
  CallTotals totals_;
  double seconds_ = 0;
};

}  // namespace hotgrid
