#include "worker/profilers/profiler_result.h"

#include <algorithm>
#include <utility>

#include "common/error.h"
#include "common/profile/formats.h"

namespace hotgrid {

void AddLostSamplesCaveat(ProfilerResult& result) {
  constexpr uint64_t kSamplesPerToleratedLoss = 50;
  const auto lost = result.profile.dropped.find(kLostSamples);
  if (lost == result.profile.dropped.end()) return;
  if (lost->second.samples * kSamplesPerToleratedLoss <= result.profile.Total().samples) return;
  result.caveats.emplace(
      "the profiler lost over 2% of a repeat's samples, so its weights are too low and its shares "
      "may be off; `hotgrid top` counts them, and a longer `interval` may help");
}

void AddUnprofiledWorkCaveat(ProfilerResult& result) {
  // More than it takes a shell to start a JVM, and the kernel to clear it away.
  constexpr double kSecondsAroundAJvm = 0.1;
  const double unprofiled = result.unprofiled_cpu_seconds - kSecondsAroundAJvm * result.jvms;
  if (10 * unprofiled <= unprofiled + result.jvm_cpu_seconds) return;
  result.caveats.emplace(
      "over a tenth of a repeat's CPU time went to processes that were not profiled, so the shares "
      "leave that work out. Those are programs other than Java, JVMs that a test starts, and JVMs "
      "with an empty environment. To profile such a JVM, start it directly with a `command`");
}

void ProfilerResultPool::Add(ProfilerResult result) {
  if (std::exchange(is_empty_, false)) {
    sum_ = std::move(result);
    return;
  }
  if (result.engine != sum_.engine) {
    throw Error("one JVM was profiled by {} and another by {}, whose samples cannot be added up",
                sum_.engine, result.engine);
  }
  // Most pools hold one result, whose profile then needs no copy.
  if (!profiles_) profiles_.emplace(sum_.profile.unit).AddProfile(std::exchange(sum_.profile, {}));
  profiles_->AddProfile(result.profile);
  sum_.jvms += result.jvms;
  sum_.thread_time += result.thread_time;
  sum_.jvm_cpu_seconds += result.jvm_cpu_seconds;
  sum_.unprofiled_cpu_seconds += result.unprofiled_cpu_seconds;
  // A partial list would look like a complete one.
  if (!result.collections) sum_.collections.reset();
  if (sum_.collections)
    std::ranges::move(*result.collections, std::back_inserter(*sum_.collections));
  sum_.caveats.merge(result.caveats);
  sum_.libraries.merge(result.libraries);
  sum_.jvm_facts.merge(result.jvm_facts);
  std::ranges::move(result.files, std::back_inserter(sum_.files));
}

ProfilerResult ProfilerResultPool::Finish() && {
  if (profiles_) sum_.profile = std::move(*profiles_).Finish();
  return std::move(sum_);
}

}  // namespace hotgrid
