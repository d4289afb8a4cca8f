#pragma once

#include <cstdint>
#include <set>

#include "common/profile/builder.h"
#include "common/profile/jfr/chunk.h"
#include "common/profile/jfr/timeline.h"

namespace hotgrid::jfr {

// The events that make one profile. Two sources can see the same allocation, so they never mix.
enum class Source {
  kExecutionSamples,
  // Allocations in a new thread-local buffer (TLAB), and outside one, in bytes.
  kTlabBytes,
  // A count of the first kind alone.
  kNewTlabs,
  kAllocationSamples,
};

// What a recording holds besides the samples that were asked for.
struct Findings {
  std::set<Source> sources = {};
  // Of events that JFR had no room for.
  uint64_t lost_bytes = 0;
  // Events that the metadata does not describe, or not in full.
  uint64_t odd_events = 0;
  uint64_t unnamed_methods = 0;
  uint64_t unnamed_tests = 0;
  bool sleeping_threads = false;
  // Of the samples that were asked for.
  uint64_t weight = 0;
};

// Takes the samples of `source` from a chunk. Their frames go into `builder`.
ChunkSamples ReadSamples(Chunk& chunk, Source source, ProfileBuilder& builder, Findings& findings);

}  // namespace hotgrid::jfr
