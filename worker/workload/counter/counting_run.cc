#include "worker/workload/counter/counting_run.h"

#include "common/error.h"
#include "common/profile/class_library.h"
#include "common/profile/codec.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "worker/project/java/records.h"

namespace hotgrid {

namespace embedded {
extern const std::string_view kCounter;
}

void WriteToolsJar(const fs::path& file) { WriteFile(file, embedded::kCounter); }

CountingRun::CountingRun(const Workspace& workspace, const std::vector<fs::path>& main_classes)
    : workspace_(workspace), folder_(workspace.scratch / "counter") {
  std::vector<Record> request;
  for (const std::string& package : workspace.job.attribution().packages()) {
    request.push_back({"package", package});
  }
  if (request.empty()) {
    for (const std::string& name : ListClasses(main_classes)) request.push_back({"class", name});
  }
  WriteToolsJar(folder_ / "counter.jar");
  WriteRecords(folder_ / "request", request);
}

Recording CountingRun::NewRecording() {
  for (const char* part : {"calls", "recording"}) RemoveTree(folder_ / part);
  fs::create_directories(folder_ / "calls");
  proto::Profiler none;
  none.set_type(std::string(kNoProfiler));
  return {none,
          workspace_.jdk,
          folder_ / "recording",
          {fmt::format("-Xbootclasspath/a:{}/counter.jar", folder_.native()),
           fmt::format("-javaagent:{0}/counter.jar={0}", folder_.native())}};
}

void CountingRun::Add(const Recording& recording, const Exit& exit,
                      const std::vector<StartedTest>& tests) {
  if (recording.WasSuspended()) throw Suspended();
  const size_t jvms = recording.Read(workspace_.shell.stop()).jvms;
  const std::vector<fs::path> files = ListFolder(folder_ / "calls");
  if (files.size() < jvms) {
    throw InputError("{} of {} ran without the counting agent, which _JAVA_OPTIONS loads",
                     jvms - files.size(), Count(jvms, "JVM"));
  }
  for (const fs::path& file : files) totals_.Add(ReadCallLog(file), tests);
  seconds_ += exit.seconds;
}

proto::Calls CountingRun::Finish(Labeller& labeller) && {
  proto::Calls calls =
      std::move(totals_).Finish(labeller, FromMessage(workspace_.job.attribution()));
  calls.set_seconds(seconds_);
  return calls;
}

}  // namespace hotgrid
