#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/duration.h"
#include "worker/job/reporter.h"
#include "worker/job/spool.h"

namespace hotgrid {

// Works through the spool's jobs, one attempt at a time, whether or not a coordinator is there.
// Thread-safe. A call for a store throws Error while the spool holds another store's jobs.
class Queue : private Reporter {
 public:
  // A queue that is paused starts no job before Resume.
  Queue(Spool& spool, AttemptFunction attempt, bool paused);

  // Runs jobs on the calling thread until stopped. Throws if the spool cannot be written.
  void Work(const std::stop_token& stop);

  // See proto/worker.proto for these.
  std::vector<std::string> JobsOf(const std::string& store);
  bool Submit(const proto::Job& job);
  void Resume(const std::string& store);
  void Withdraw(const std::string& store, const std::string& job);
  std::optional<std::string> NextEvent(const std::string& store, Duration wait,
                                       const std::stop_token& stop);
  fs::path RecordingPath(const std::string& store, const std::string& job, uint32_t repeat,
                         uint32_t index);
  void Acknowledge(const std::string& store, const std::string& job, uint32_t sequence);

 private:
  using Clock = std::chrono::steady_clock;

  struct Running {
    const Spool::HeldJob* held;
    uint32_t attempt;
    std::stop_source stop = {};
    bool withdrawn = false;
  };

  void Record(proto::Event event, const std::vector<fs::path>& recordings) override;
  void SetMeasuring(bool measuring) override;

  std::unique_lock<std::mutex> LockFor(const std::string& store);
  // Decides whether the job goes on after this attempt.
  void Conclude(proto::AttemptEnded ended);

  Spool& spool_;
  AttemptFunction attempt_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool paused_;
  std::optional<Running> running_;
  bool measuring_ = false;
  int listeners_ = 0;
  // Until then, a coordinator is taken to be busy with an event rather than gone.
  Clock::time_point listening_until_;
};

}  // namespace hotgrid
