#include <fmt/ranges.h>

#include <algorithm>

#include "common/error.h"
#include "common/process.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "worker/profilers/jvm_start_log.h"
#include "worker/profilers/profiler.h"
#include "worker/profilers/warmup.h"

namespace hotgrid {
namespace {

// Files that are older than this one stem from earlier processes.
constexpr std::string_view kStartTimeFile = "started";

fs::path PerfProgram() {
  if (const std::optional<fs::path> program = FindOnPath("perf")) return fs::absolute(*program);
  throw InputError(
      "there is no `perf` on PATH; Debian has it in linux-perf, and Ubuntu in linux-tools");
}

void RequirePerf(const proto::Profiler& settings) {
  PerfProgram();
  const std::string text = TryReadFile("/proc/sys/kernel/perf_event_max_stack").value_or("");
  if (const auto limit = ParseNumber<uint32_t>(Trim(text)); limit && settings.depth() > *limit) {
    throw InputError(
        "the kernel gives perf at most {} frames, not {}; lower the profiler's "
        "depth, or raise kernel.perf_event_max_stack",
        *limit, settings.depth());
  }
}

Profiler::StartOptions PreparePerf(const ProfilerSetup& setup) {
  WriteFile(setup.folder / kStartTimeFile, "");
  const int64_t period_ns = std::chrono::nanoseconds(IntervalOf(setup.settings)).count();
  // The map is written at exit, so no compiled method may have given its place to another by then.
  // The clock is no hardware counter, which a virtual machine may lack. perf puts its own folder
  // first on PATH, and that may have another JDK's `java`.
  Profiler::StartOptions options{
      .jvm_options = {"-XX:+PreserveFramePointer", "-XX:+DumpPerfMapAtExit", "-XX:-MethodFlushing",
                      "-XX:-UseCodeCacheFlushing"},
      .wrapper = {"env", "-S", "HOTGRID_PATH=${PATH}", PerfProgram(), "record", "--event=cpu-clock",
                  fmt::format("--count={}", period_ns), "--call-graph=fp", "--no-buildid",
                  "--no-bpf-event", "--output", setup.folder / "perf.data"}};
  if (DropsWarmup(setup.settings)) options.wrapper.emplace_back("--clockid=realtime");
  options.wrapper.insert(options.wrapper.end(), {"--", "env", "-S", "PATH=${HOTGRID_PATH}"});
  return options;
}

// Throws unless it succeeds.
void RunPerf(std::vector<std::string> args, const std::stop_token& stop,
             const std::function<void(std::string_view)>& on_output) {
  args.insert(args.begin(), PerfProgram());
  std::string errors;
  const Exit exit = Run({args}, {.timeout = std::chrono::hours(6),
                                 .stop = stop,
                                 .on_output = on_output,
                                 .on_errors = [&](std::string_view text) { errors += text; }});
  if (!exit.ok()) throw Error("`perf {}` {}: {:.300}", args[1], exit.Describe(), Trim(errors));
}

std::string FirstLineOfPerf(std::vector<std::string> args) {
  std::string output;
  RunPerf(std::move(args), {}, [&](std::string_view text) { output += text; });
  return ValidUtf8(Split(output, '\n').front());
}

// The maps that JVMs left in /tmp, the only place where perf looks. They go with this object.
class PerfMaps {
 public:
  explicit PerfMaps(const fs::path& folder) {
    const fs::file_time_type start = fs::last_write_time(folder / kStartTimeFile);
    for (const StartedJvm& jvm : ReadJvmStartLogs(folder)) {
      std::error_code missing;
      if (fs::last_write_time(PathOf(jvm.pid), missing) < start) continue;
      if (std::ranges::count(pids_, jvm.pid) > 0) {
        throw Error("two JVMs had the pid {}, so perf cannot tell their code apart", jvm.pid);
      }
      pids_.push_back(jvm.pid);
    }
  }
  PerfMaps(const PerfMaps&) = delete;
  PerfMaps& operator=(const PerfMaps&) = delete;
  ~PerfMaps() {
    std::error_code ignored;
    for (const int pid : pids_) fs::remove(PathOf(pid), ignored);
  }

  const std::vector<int>& pids() const { return pids_; }

 private:
  static fs::path PathOf(int pid) { return fmt::format("/tmp/perf-{}.map", pid); }

  std::vector<int> pids_;
};

// perf saw every process of the command. Those of the profiled JVMs go into one text.
std::vector<Profiler::File> PerfFiles(const ProfilerSetup& setup, const std::stop_token& stop) {
  const PerfMaps maps(setup.folder);
  if (maps.pids().empty()) return {};
  const fs::path path = setup.folder / fmt::format("perf-{}.txt", maps.pids().front());
  DurableFile text(path);
  // Shows what the file is even where it has no sample. perf's own header would name the machine.
  text.Append("# ========\n# captured on a hotgrid worker\n");
  RunPerf({"script", "--input", setup.folder / "perf.data", "--show-lost-events", "--no-inline",
           "--fields=+pid", fmt::format("--pid={}", fmt::join(maps.pids(), ",")),
           fmt::format("--max-stack={}", setup.settings.depth())},
          stop, [&](std::string_view piece) { text.Append(piece); });
  text.Commit();
  return {{path, maps.pids()}};
}

void CompletePerfResult(const ProfilerSetup& setup, const Profiler::File& /*file*/,
                        const RecordedDetails& /*details*/, ProfilerResult& result) {
  // Where it may not sample the kernel, perf makes the event "cpu-clock:u".
  const std::string event = FirstLineOfPerf({"evlist", "--input", setup.folder / "perf.data"});
  result.engine = fmt::format("{}, {}", FirstLineOfPerf({"--version"}), event);
  // A JVM without a sample does not show it.
  result.profile.unit = "nanoseconds";
  result.thread_time.sampled_ns = SampledNanoseconds(result.profile, {});
  if (event.ends_with('u')) {
    result.caveats.emplace(
        "perf may not sample the kernel here, so time in system calls is missing; "
        "kernel.perf_event_paranoid=1 allows it");
  }
  result.caveats.emplace(
      "perf cannot name an interpreted or an inlined method, whose samples go to the nearest "
      "compiled caller or to none");
}

}  // namespace

extern const Profiler kPerf = {
    .type = "perf",
    .require = RequirePerf,
    .remedy = "it needs kernel.perf_event_paranoid at 2 or less, and on some kernels CAP_PERFMON",
    .prepare = PreparePerf,
    .files = PerfFiles,
    .complete = CompletePerfResult};

}  // namespace hotgrid
