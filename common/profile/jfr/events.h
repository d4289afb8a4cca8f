#pragma once

#include <cstdint>
#include <set>

#include "common/profile/builder.h"
#include "common/profile/jfr/chunk.h"
#include "common/profile/jfr/timeline.h"
#include "common/profile/reader.h"

namespace hotgrid::jfr {

// The kinds of event that a profile can be built from. A profile uses only one, because two kinds
// can record the same work.
enum class SampleSource {
  kExecutionSamples,
  // async-profiler can write two kinds of execution sample. Those of a CPU timer have no thread
  // state. Those of its older wall clock have one, and include sleeping threads.
  kTimerSamples,
  kStateSamples,
  kCpuTimeSamples,
  // Allocations in a new thread-local buffer (TLAB), and outside one, in bytes.
  kTlabBytes,
  // A count of the first kind alone.
  kNewTlabs,
  kAllocationSamples,
  // For a monitor, or parked.
  kWaits,
  kWallClockSamples,
};

struct Selection {
  SampleSource source;
  // If not empty, only events with this name are samples.
  std::string_view event;
  bool details = false;
  bool threads = false;
};

inline constexpr char kDatadogSample[] = "datadog.ExecutionSample";

// What was found in a recording, in addition to the selected samples.
struct ScanSummary {
  std::set<SampleSource> sources = {};
  // The names of sample events that were not selected or are not supported.
  std::set<std::string> other_events = {};
  // Samples that the CPU-time sampler dropped because its queue was full.
  uint64_t lost_samples = 0;
  // Bytes of events that JFR dropped because its buffers were full.
  uint64_t lost_bytes = 0;
  // Events that the metadata does not describe, or not in full.
  uint64_t malformed_events = 0;
  uint64_t unnamed_methods = 0;
  uint64_t unnamed_tests = 0;
  // The total weight of the selected samples.
  uint64_t weight = 0;
  RecordedDetails details = {};
};

// Reads the selected samples of a chunk, and adds their frames to `builder`.
ChunkSamples ReadSamples(Chunk& chunk, const Selection& selection, ProfileBuilder& builder,
                         ScanSummary& summary);

}  // namespace hotgrid::jfr
