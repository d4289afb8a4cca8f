#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/profile/codec.h"
#include "worker/profilers/agent/protocol.h"
#include "worker/profilers/profiler.h"
#include "worker/profilers/settings.jfc.h"

namespace hotgrid {
namespace {

// JFR would silently use this for any greater depth.
constexpr uint32_t kMaxJfrDepth = 2048;

// JFR's two ways to sample cpu.
enum class JfrSampler {
  kExecution,  // One thread samples the others, at an interval of elapsed time.
  kCpuTime,    // Each thread has a timer on its own CPU time.
};

void WriteJfrSettings(const ProfilerSetup& setup, JfrSampler sampler) {
  const bool cpu_time = sampler == JfrSampler::kCpuTime;
  WriteFile(setup.folder / "settings.jfc",
            fmt::format(
                embedded::kSettingsJfc, fmt::arg("cpu", setup.metric == Metric::kCpu && !cpu_time),
                fmt::arg("cpu_time", cpu_time), fmt::arg("memory", setup.metric == Metric::kMemory),
                fmt::arg("lock", setup.metric == Metric::kLock),
                fmt::arg("interval_ms", std::max(setup.settings.interval_ms(), 1U))));
}

template <JfrSampler Sampler>
Profiler::StartOptions PrepareJfr(const ProfilerSetup& setup) {
  const proto::Profiler& settings = setup.settings;
  if (settings.depth() > kMaxJfrDepth) {
    throw InputError("JFR records at most {} frames, not {}; lower the profiler's depth",
                     kMaxJfrDepth, settings.depth());
  }
  WriteJfrSettings(setup, Sampler);
  fs::create_directory(setup.folder / "repository");

  std::vector<std::string> options;
  if (setup.metric == Metric::kMemory && !settings.as_gin()) options = SmallTlabOptions(setup.jdk);
  if (setup.jdk.commercial_features()) options.emplace_back("-XX:+UnlockCommercialFeatures");
  if (!settings.as_gin()) options.emplace_back("-XX:+DebugNonSafepoints");
  // The banner would go to standard output, which a profiled command may be using.
  if (setup.jdk.major() >= 17) {
    options.emplace_back("-Xlog:jfr+startup=error");
  } else {
    WriteFile(setup.folder / agent::kHidesBannerFile, "");
  }
  // Allocations and waits can come fast enough to overrun JFR's usual 10 MB of buffers.
  options.push_back(fmt::format(
      "-XX:FlightRecorderOptions=stackdepth={},repository={}/repository{}", settings.depth(),
      setup.folder.native(), setup.metric == Metric::kCpu ? "" : ",memorysize=64m"));
  // Given a folder, each JVM makes up a name with its pid. Without maxsize, it would keep only the
  // last 250 MB.
  options.push_back(fmt::format(
      "-XX:StartFlightRecording=settings={0}/settings.jfc,filename={0},dumponexit=true,maxsize=0",
      setup.folder.native()));
  return {options};
}

std::vector<Profiler::File> JfrFiles(const ProfilerSetup& setup, const std::stop_token& /*stop*/) {
  return FilesByPid(setup.folder, "hotspot-pid-");
}

template <JfrSampler Sampler>
void CompleteJfrResult(const ProfilerSetup& setup, const Profiler::File& /*file*/,
                       const RecordedDetails& details, ProfilerResult& result) {
  const bool cpu_time = Sampler == JfrSampler::kCpuTime;
  result.engine = cpu_time ? "JFR, CPU timers" : "JFR";
  result.collections = details.collections;
  // A JVM without a sample does not show which kind it would have had.
  if (cpu_time) result.profile.unit = "nanoseconds";
  if (setup.metric == Metric::kCpu) {
    result.thread_time.sampled_ns = SampledNanoseconds(result.profile, IntervalOf(setup.settings));
  }
}

}  // namespace

extern const Profiler kJfr = {.type = "jfr",
                              .marks = TestMarkKind::kFlightRecorder,
                              .starts_in_java = true,
                              .prepare = PrepareJfr<JfrSampler::kExecution>,
                              .files = JfrFiles,
                              .complete = CompleteJfrResult<JfrSampler::kExecution>};

extern const Profiler kJfrCpuTime = {.type = "jfr-cputime",
                                     .marks = TestMarkKind::kFlightRecorder,
                                     .starts_in_java = true,
                                     .prepare = PrepareJfr<JfrSampler::kCpuTime>,
                                     .files = JfrFiles,
                                     .complete = CompleteJfrResult<JfrSampler::kCpuTime>};

}  // namespace hotgrid
