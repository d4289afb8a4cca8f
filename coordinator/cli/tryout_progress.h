#pragma once

#include <chrono>
#include <string>

#include "coordinator/matrix/starter.h"
#include "coordinator/run/tryout.h"

namespace hotgrid {

// As in "JDK 8, built on JDK 17".
std::string DescribeSetup(const InitSettings& settings);

// As in "120 tests passed, 2 failed, 3 left out".
std::string DescribeOutcomes(const proto::TestList& tests);

// Shows what one of `hotgrid init`'s tryouts is doing, and for how long. On a terminal it redraws a
// line; otherwise it logs each change, and a sign of life.
class TryoutProgress {
 public:
  explicit TryoutProgress(const InitSettings& settings);
  TryoutProgress(const TryoutProgress&) = delete;
  TryoutProgress& operator=(const TryoutProgress&) = delete;
  // Names the test that was running for long, if the tryout was interrupted.
  ~TryoutProgress();

  void Update(const Tryout& tryout);
  void Finish(const Tryout& tryout);

 private:
  using Clock = std::chrono::steady_clock;

  std::string setup_;
  std::string activity_;
  std::string slow_test_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point logged_at_;
};

}  // namespace hotgrid
