#pragma once

#include <map>
#include <string>

#include "worker/host/shell.h"

namespace hotgrid {

// Decides when the user is told of a test that runs for long. A test is named again only once it
// has taken twice as long, so one that is always slow does not disturb each repeat.
class SlowTests {
 public:
  explicit SlowTests(Shell& shell) : shell_(shell) {}

  void OnStillRunning(const std::string& name, Duration running);
  // Call it when no test is slow.
  void OnProgress();

 private:
  Shell& shell_;
  // By test: how long it had run when it was last named.
  std::map<std::string, Duration> named_at_;
  // The test that the user takes to be running, if any.
  std::string shown_;
};

}  // namespace hotgrid
