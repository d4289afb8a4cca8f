#include <fmt/core.h>

#include "common/error.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "worker/profilers/profiler.h"

namespace hotgrid {
namespace {

Profiler::StartOptions PrepareHprof(const ProfilerSetup& setup) {
  // With force=n, a JVM that finds the file taken writes to hprof.PID.txt. Taking it here keeps
  // two JVMs from racing for it.
  const fs::path taken = setup.folder / "hprof.txt";
  WriteFile(taken, "");
  const bool cpu = setup.metric == Metric::kCpu;
  const std::string what =
      cpu ? fmt::format("cpu=samples,interval={}", setup.settings.interval_ms()) : "heap=sites";
  // Any other cutoff drops sites by their live bytes, however much they allocated.
  std::vector<std::string> options = {fmt::format(
      "-agentlib:hprof={},depth={},lineno=y,thread={},cutoff=0,verbose=n,force=n,file={}", what,
      setup.settings.depth(), setup.settings.as_gin() ? "n" : "y", taken.native())};
  if (!cpu) options.push_back(fmt::format("-Xloggc:{}/gc-%p.log", setup.folder.native()));
  return {options};
}

std::vector<Profiler::File> HprofFiles(const ProfilerSetup& setup,
                                       const std::stop_token& /*stop*/) {
  return FilesByPid(setup.folder, "hprof.");
}

// The bytes that a JVM had allocated by its last collection, from the sizes of the heap around
// each: "[GC (Allocation Failure)  65536K->824K(251392K), 0.0021 secs]". A line in another form,
// which a project's own options can cause, makes it less.
uint64_t AllocatedBytes(std::string_view gc_log) {
  uint64_t allocated = 0;
  uint64_t left_by_last = 0;
  for (const std::string_view line : Lines(gc_log)) {
    const size_t arrow = line.find("K->");
    if (arrow == std::string_view::npos || arrow != line.rfind("K->")) continue;
    const size_t start = line.rfind(' ', arrow) + 1;
    const std::string_view rest = line.substr(arrow + 3);
    const auto before = ParseNumber<uint64_t>(line.substr(start, arrow - start));
    const auto after = ParseNumber<uint64_t>(rest.substr(0, rest.find('K')));
    if (!before || !after) continue;
    if (*before > left_by_last) allocated += *before - left_by_last;
    left_by_last = *after;
  }
  return allocated << 10;
}

// A site's count of bytes starts again at 4 GiB, which the file itself seldom shows.
void RequireNoOverflow(const ProfilerSetup& setup, const Profiler::File& file,
                       const Profile& profile) {
  // Less than the 4 GiB that go missing, since the log ends at the last collection.
  constexpr uint64_t kOverflowGap = uint64_t{2} << 30;
  const auto log = TryReadFile(setup.folder / fmt::format("gc-pid{}.log", file.pids[0]));
  if (!log) return;
  const uint64_t allocated = AllocatedBytes(*log);
  const uint64_t counted = profile.Total().weight;
  if (allocated < counted + kOverflowGap) return;
  throw InputError(
      "HPROF counted {} MiB where the JVM allocated at least {}: its counters cannot hold more "
      "than 4 GiB for a site, and it does not see clones; use async or a smaller workload",
      counted >> 20, allocated >> 20);
}

void CompleteHprofResult(const ProfilerSetup& setup, const Profiler::File& file,
                         const RecordedDetails& /*details*/, ProfilerResult& result) {
  result.engine = "HPROF";
  RequireNoOverflow(setup, file, result.profile);
  if (setup.metric == Metric::kCpu) {
    result.thread_time.sampled_ns = SampledNanoseconds(result.profile, IntervalOf(setup.settings));
  }
}

}  // namespace

extern const Profiler kHprof = {
    .type = "hprof", .prepare = PrepareHprof, .files = HprofFiles, .complete = CompleteHprofResult};

}  // namespace hotgrid
