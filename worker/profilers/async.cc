#include <algorithm>
#include <ctime>

#include "common/error.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "worker/profilers/agent/protocol.h"
#include "worker/profilers/profiler.h"

namespace hotgrid {

namespace embedded {
extern const std::string_view kAsyncProfiler;
}

namespace {

using std::chrono::nanoseconds;

// Between sampled allocations, on average.
constexpr int64_t kHeapInterval = 16 << 10;
// A large recording is followed by one at this many times its interval, at most so many times.
constexpr int64_t kBackOffFactor = 4;
constexpr int kMaxBackOffs = 8;

void RequireAsync(const proto::Profiler& settings) {
  if (settings.library().empty() || fs::is_regular_file(settings.library())) return;
  throw InputError("async-profiler's library is missing: there is no file {}", settings.library());
}

// From JDK 11 on, the JVM itself draws allocations at random.
bool SamplesHeap(const ProfilerSetup& setup) {
  return setup.metric == Metric::kMemory && setup.jdk.major() >= 11;
}

// The kernel drops the samples of a perf event that come faster than its limit, which it lowers by
// itself on a machine with slow interrupts.
nanoseconds ShortestPerfInterval() {
  const std::string text = TryReadFile("/proc/sys/kernel/perf_event_max_sample_rate").value_or("");
  const int64_t per_second = ParseNumber<int64_t>(Trim(text)).value_or(0);
  return per_second > 0 ? nanoseconds(std::chrono::seconds(2)) / per_second : nanoseconds(0);
}

// The kernel looks at a CPU timer once in this time.
nanoseconds KernelTick() {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return nanoseconds(tick.tv_nsec);
}

std::string AsyncEventOf(const ProfilerSetup& setup, int64_t factor) {
  nanoseconds interval = IntervalOf(setup.settings);
  switch (setup.metric) {
    case Metric::kCpu:
      if (setup.settings.adapts()) interval = std::max(interval, ShortestPerfInterval());
      return fmt::format("event=cpu,interval={}", interval.count() * factor);
    case Metric::kWall:
      return fmt::format("wall={}", interval.count());
    case Metric::kMemory:
      // It gives a TLAB no more weight for those that it passed over, so it must take each.
      return fmt::format("alloc={}", SamplesHeap(setup) ? kHeapInterval * factor : 1);
    case Metric::kLock:
      break;
  }
  return "lock=0";
}

// jfropts leaves out the JVM's arguments and system properties, since recordings get published.
// Its warnings would go to the output of a profiled command.
std::string StartCommand(const ProfilerSetup& setup, int64_t factor, std::string_view file_prefix) {
  return fmt::format(
      "start,quiet,loglevel=error,{},jstackdepth={},clock=monotonic,jfropts=0x1f,file={}/"
      "{}-%p-%t.jfr",
      AsyncEventOf(setup, factor), setup.settings.depth(), setup.folder.native(), file_prefix);
}

void PlanBackOff(const ProfilerSetup& setup, const fs::path& library) {
  std::string lines = library.native() + "\n";
  int64_t factor = 1;
  for (int step = 1; step <= kMaxBackOffs; ++step) {
    factor *= kBackOffFactor;
    lines += StartCommand(setup, factor, fmt::format("later{}", step)) + "\n";
  }
  WriteFile(setup.folder / agent::kBackOffFile, lines);
}

Profiler::StartOptions PrepareAsync(const ProfilerSetup& setup) {
  // The path of a matrix's own library may have characters that an option cannot.
  const fs::path library = setup.folder / "libasyncProfiler.so";
  if (setup.settings.library().empty()) {
    WriteFile(library, embedded::kAsyncProfiler);
  } else {
    fs::create_symlink(setup.settings.library(), library);
  }
  if (setup.settings.adapts() || SamplesHeap(setup)) PlanBackOff(setup, library);

  std::vector<std::string> options;
  if (SamplesHeap(setup)) {
    WriteFile(setup.folder / agent::kHeapIntervalFile, fmt::format("{}\n", kHeapInterval));
  } else if (setup.metric == Metric::kMemory) {
    options = SmallTlabOptions(setup.jdk);
  }
  options.emplace_back("-XX:+DebugNonSafepoints");
  options.push_back(
      fmt::format("-agentpath:{}={}", library.native(), StartCommand(setup, 1, "async")));
  return {options};
}

std::vector<Profiler::File> AsyncFiles(const ProfilerSetup& setup,
                                       const std::stop_token& /*stop*/) {
  std::vector<Profiler::File> files = FilesByPid(setup.folder, "async-");
  for (int step = 1; step <= kMaxBackOffs; ++step) {
    for (const Profiler::File& later : FilesByPid(setup.folder, fmt::format("later{}-", step))) {
      files.push_back({later.path, {}, later.pids.front()});
    }
  }
  return files;
}

std::string SettingOf(const RecordedDetails& details, const char* name) {
  return details.settings.contains(name) ? details.settings.at(name) : "unknown";
}

// The file names only the engine for CPU time, which depends on what the kernel allows.
std::string AsyncEngineOf(const ProfilerSetup& setup, const RecordedDetails& details) {
  switch (setup.metric) {
    case Metric::kCpu:
      return SettingOf(details, "engine");
    case Metric::kWall:
      return "wall";
    case Metric::kMemory:
      return SamplesHeap(setup) ? "object_sampler" : "alloc_tracer";
    case Metric::kLock:
      break;
  }
  return "lock_tracer";
}

void CompleteAsyncCpuResult(const ProfilerSetup& setup, const RecordedDetails& details,
                            ProfilerResult& result) {
  const auto recorded = ParseNumber<int64_t>(SettingOf(details, "interval"));
  if (!recorded) throw Error("async-profiler's recording does not have its interval");
  nanoseconds period(*recorded);
  if (const std::string engine = SettingOf(details, "engine"); engine != "perf_events") {
    constexpr std::string_view kRemedy = "kernel.perf_event_paranoid=1 allows them";
    if (setup.settings.interval_us() != 0 && !setup.settings.adapts()) {
      throw InputError("an interval of {} needs perf events, which the kernel denies here; {}",
                       DescribeInterval(setup.settings), kRemedy);
    }
    period = std::max(period, KernelTick());
    result.caveats.insert(fmt::format(
        "async-profiler may not use perf events here. Its {} takes at most one "
        "sample for each tick of the kernel, often 4 ms, so a stable ranking needs more forks; {}",
        engine, kRemedy));
  }
  result.thread_time.sampled_ns = SampledNanoseconds(result.profile, period);
  if (!setup.settings.adapts()) return;
  result.profile.unit = "nanoseconds";
  for (Stack& stack : result.profile.stacks) stack.tally.weight *= period.count();
  for (auto& [reason, tally] : result.profile.dropped) tally.weight *= period.count();
}

void CompleteAsyncResult(const ProfilerSetup& setup, const Profiler::File& /*file*/,
                         const RecordedDetails& details, ProfilerResult& result) {
  result.engine = fmt::format("async-profiler {}, {}", SettingOf(details, "version"),
                              AsyncEngineOf(setup, details));
  if (setup.metric == Metric::kCpu) CompleteAsyncCpuResult(setup, details, result);
  // It does not mark the stacks that it cuts.
  for (Stack& stack : result.profile.stacks) {
    stack.truncated = stack.frames.size() >= setup.settings.depth();
  }
}

}  // namespace

extern const Profiler kAsync = {.type = "async",
                                .require = RequireAsync,
                                .remedy = "mend that, or change the profiler's settings",
                                .marks = TestMarkKind::kClock,
                                .logs_collections = true,
                                .prepare = PrepareAsync,
                                .files = AsyncFiles,
                                .complete = CompleteAsyncResult};

}  // namespace hotgrid
