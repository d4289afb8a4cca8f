#pragma once

#include <chrono>

#include "common/duration.h"
#include "common/error.h"
#include "proto/job.pb.h"

namespace hotgrid {

class RepeatTimeout : public Error {
 public:
  using Error::Error;
};

// The time at which timeouts.repeat runs out, counted from construction. The unprofiled run has the
// same limit.
class RepeatDeadline {
 public:
  explicit RepeatDeadline(const proto::Job& job)
      : RepeatDeadline(Duration(job.timeouts().repeat_ms())) {}
  explicit RepeatDeadline(Duration limit) : limit_(limit), end_(Clock::now() + limit_) {}

  Duration Left() const { return std::chrono::ceil<Duration>(end_ - Clock::now()); }

  void ThrowIfPassed() const {
    if (Left() > Duration::zero()) return;
    throw RepeatTimeout("the workload timed out after {}; raise timeouts.repeat if it needs longer",
                        FormatDuration(limit_));
  }

 private:
  using Clock = std::chrono::steady_clock;

  Duration limit_;
  Clock::time_point end_;
};

}  // namespace hotgrid
