#include "worker/profilers/warmup.h"

#include "common/duration.h"
#include "common/error.h"

namespace hotgrid {

Warmups::Warmups(const std::vector<StartedJvm>& jvms, const EndOfWarmup& end_of) {
  for (const StartedJvm& jvm : jvms) {
    if (jvm.started_unix_ms == 0) {
      throw Error("the JVM with pid {} did not log its start, so its warm-up is not known",
                  jvm.pid);
    }
    ends_[{jvm.pid, jvm.started_unix_ms}] = end_of(jvm);
  }
}

bool Warmups::IsOver(int pid, std::chrono::nanoseconds time) const {
  const int64_t unix_ms = std::chrono::floor<Duration>(time).count();
  const auto later = ends_.upper_bound({pid, unix_ms});
  if (later == ends_.begin()) return false;
  const auto& [jvm, end] = *std::prev(later);
  return jvm.first == pid && unix_ms >= end;
}

}  // namespace hotgrid
