#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/profile/profile.h"
#include "common/profile/thread_time.h"
#include "coordinator/analysis/figure.h"

// Decides whether a cell's shares are biased. Repeats that agree can still be biased, since a
// profiler may make the same error in each. docs/calibration.md has the evidence for the rules.

namespace hotgrid::analysis {

// How a cell was measured.
struct BiasEvidence {
  std::string profiler;
  Metric metric = Metric::kCpu;
  uint32_t jdk_major = 0;
  // See proto::Profiler.
  uint32_t revision = 0;
  // The time between two samples of a thread, before any adaptation by the profiler.
  std::chrono::nanoseconds period = {};
  // Empty for repeats that hotgrid 0.1 stored.
  std::optional<ThreadTime> thread_time = {};
  // Of all samples, those that the profiler says it has lost.
  double lost_fraction = 0;
};

struct Bias {
  // The CPU time that the samples stand for, over that of the program's threads.
  Figure cpu_seen = Undefined{"the cell was not measured by hotgrid"};
  Maybe<bool> verdict = Undefined{"the cell was not measured by hotgrid"};
  // If it is biased: why, and what to measure with. Each is a clause.
  std::string cause = {};
  std::string remedy = {};

  bool is_biased() const { return verdict && *verdict; }
  // Both clauses, or an empty string if it is not biased.
  std::string Explanation() const { return is_biased() ? cause + "; " + remedy : ""; }
};

Bias BiasOf(const BiasEvidence& evidence);

}  // namespace hotgrid::analysis
