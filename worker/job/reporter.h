#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "common/files.h"
#include "proto/job.pb.h"

namespace hotgrid {

// How a running attempt reaches its queue.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Spools an event of this attempt, with the recordings that it names if it is a repeat.
  virtual void Record(proto::Event event, const std::vector<fs::path>& recordings) = 0;

  // While a JVM is measured nothing is transferred. Before that, a coordinator that is listening
  // gets the time to take what is spooled.
  virtual void SetMeasuring(bool measuring) = 0;
};

// Makes one attempt at what is left of a job. Its `job_over` says that a retry would be in vain.
using AttemptFunction =
    std::function<proto::AttemptEnded(const proto::Job&, Reporter&, const std::stop_token&)>;

}  // namespace hotgrid
