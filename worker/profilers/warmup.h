#pragma once

#include <functional>
#include <map>
#include <vector>

#include "common/profile/reader.h"
#include "proto/recipe.pb.h"
#include "worker/profilers/jvm_start_log.h"

namespace hotgrid {

// The key in Profile::dropped.
inline constexpr char kWarmup[] = "warm-up";

// Returns when a JVM's warm-up ended, in milliseconds since 1970.
using EndOfWarmup = std::function<int64_t(const StartedJvm&)>;

// Whether a recording with these settings may have a warm-up to leave out.
inline bool DropsWarmup(const proto::Profiler& settings) {
  return settings.warmup_ms() > 0 || settings.drops_jmh_warmup();
}

// The warm-ups of the JVMs of one recording.
class Warmups {
 public:
  // Throws Error if it is not known when a JVM started.
  Warmups(const std::vector<StartedJvm>& jvms, const EndOfWarmup& end_of);

  // Whether a sample that the process took at `time` came after its warm-up.
  bool IsOver(int pid, std::chrono::nanoseconds time) const;

 private:
  // By pid and start, since a pid may be used again.
  std::map<std::pair<int, int64_t>, int64_t> ends_;
};

}  // namespace hotgrid
