#pragma once

#include <vector>

#include "common/files.h"
#include "proto/job.pb.h"

namespace hotgrid {

// Receives the events of a running attempt, and passes them to the queue.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // Saves an event durably. For a repeat, `recordings` are the files that the event names. Blocks
  // while the disk is full, and throws Interrupted if the worker shuts down meanwhile.
  virtual void Record(proto::Event event, const std::vector<fs::path>& recordings) = 0;

  // Call it with true before a measured JVM starts, and with false after it ends. In between, the
  // worker transfers nothing but a SlowTest. With true, it first waits for a connected coordinator
  // to fetch the saved events.
  virtual void SetMeasuring(bool measuring) = 0;

  // Call it between two repeats. If the job takes turns with others, it returns when the turn has
  // come back, or the attempt is to stop.
  virtual void PassTurn() {}

  // Waits briefly for a connected coordinator to fetch the saved events.
  virtual void Flush() {}
};

}  // namespace hotgrid
