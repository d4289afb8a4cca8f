#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/duration.h"
#include "common/mutex.h"
#include "proto/worker.pb.h"
#include "worker/queue/attempt_context.h"
#include "worker/queue/spool.h"

namespace hotgrid {

// Runs the spool's jobs in order and retries them, with or without a connected coordinator. It runs
// one job at a time, or with Slurm one in each lane. Jobs that take turns have their attempts open
// together, and all but one of those wait. It pauses while the disk is full.
//
// Thread-safe. A call that names a store throws Error while the spool holds another store's jobs.
class Queue {
 public:
  // `spool` must outlive the queue, and only the queue may change its jobs. If `paused`, no new
  // attempt starts before Resume. Once `shutdown` is requested, every wait ends.
  Queue(Spool& spool, AttemptFunction run_attempt, bool paused, std::stop_token shutdown);

  // Runs attempts, each on its own thread, until the shutdown.
  void Run() HOTGRID_EXCLUDES(mutex_);
  // Starts or resumes one attempt on the calling thread. Returns false if none is ready.
  bool RunOnce() HOTGRID_EXCLUDES(mutex_);

  // These implement the RPCs in proto/worker.proto. Describe fills in only the queue's fields.
  void Describe(const std::string& store, proto::Description& description);
  // Returns false if the job's archive must be uploaded first.
  bool Submit(const proto::Job& job);
  void Resume(const std::string& store);
  proto::Withdrawal::Result Withdraw(const proto::WithdrawRequest& request);
  // Returns nothing after a timeout, or if `is_cancelled` says that the caller has gone.
  std::optional<proto::ListenResponse> Listen(const proto::ListenRequest& request,
                                              const std::function<bool()>& is_cancelled = {});
  fs::path RecordingPath(const proto::DownloadRequest& request);
  void Acknowledge(const proto::EventName& name);

  // Runs `work` while no JVM is measured, and delays the next measurement until it returns. If a
  // JVM is being measured, it waits if `may_block`, and otherwise returns false at once.
  bool RunBetweenMeasurements(bool may_block, const std::function<void()>& work)
      HOTGRID_EXCLUDES(mutex_);

 private:
  using Clock = std::chrono::steady_clock;
  class AttemptReporter;

  static constexpr char kWithdrawnCause[] = "the coordinator withdrew the job";

  // An attempt that has not ended.
  struct OpenAttempt {
    // May dangle once the attempt's end is recorded.
    const Spool::QueuedJob& queued;
    uint32_t number;
    // The previous worker process died during this attempt, so it cannot be resumed.
    bool is_lost = false;
    // A thread is in charge of it.
    bool is_claimed = false;
    // False while it only waits for disk space.
    bool has_started = true;
    std::stop_source withdrawal = {};
    // It has passed its turn on.
    bool is_waiting = false;
    std::string job_id = queued.job.id();
    std::string lane = queued.job.has_slurm() ? queued.job.lane() : "";
    std::string turns = queued.job.turns();
  };

  // Returns the next attempt to start or resume, or null.
  OpenAttempt* ClaimNextAttempt() HOTGRID_REQUIRES(mutex_);
  OpenAttempt* StartAttempt(const Spool::QueuedJob& queued) HOTGRID_REQUIRES(mutex_);
  // Of the jobs that take turns with a waiting attempt, the one that is furthest behind.
  const Spool::QueuedJob* NextInTurn(const std::string& turns) HOTGRID_REQUIRES(mutex_);
  uintmax_t FreeBytes() const;
  // Runs a claimed attempt, and records its end if it has one.
  void Process(OpenAttempt& attempt) HOTGRID_EXCLUDES(mutex_);
  // Calls run_attempt_ with the mutex released.
  std::optional<proto::AttemptEnded> Execute(OpenAttempt& attempt) HOTGRID_REQUIRES(mutex_);
  // Also decides whether a retry follows. If the job has failed, withdraws its cell's other jobs.
  void RecordEnd(const OpenAttempt& attempt, proto::AttemptEnded ended) HOTGRID_REQUIRES(mutex_);
  void WithdrawJob(const Spool::QueuedJob& queued, const std::string& cause = kWithdrawnCause)
      HOTGRID_REQUIRES(mutex_);
  OpenAttempt* FindAttempt(const Spool::QueuedJob& queued) HOTGRID_REQUIRES(mutex_);

  // These three release the mutex while they wait, and throw Interrupted at the shutdown.
  // Calls `write` until it succeeds.
  void RetryWrite(const std::function<void()>& write) HOTGRID_REQUIRES(mutex_);
  // Waits while the disk is nearly full and `keep_waiting` returns true.
  void WaitForSpace(const std::function<bool()>& keep_waiting) HOTGRID_REQUIRES(mutex_);
  // Sets the pause reason, and sleeps once.
  void WaitForDisk(const std::string& reason) HOTGRID_REQUIRES(mutex_);

  // Why the queue is paused. For an idle queue: why the next job would have to wait.
  std::string PauseReason() const HOTGRID_REQUIRES(mutex_);
  void SetPauseReason(const std::string& reason) HOTGRID_REQUIRES(mutex_);
  bool IsDiskNearlyFull() const { return disk_.IsNearlyFull(folder_); }
  std::string DiskFullMessage() const;

  // Throws Error if the spool holds another store's jobs.
  void RequireOwner(const std::string& store) const HOTGRID_REQUIRES(mutex_);
  // Waits until the coordinator has acknowledged all events, it has gone, or `deadline` has passed.
  void WaitForDelivery(const std::stop_token& stop, Clock::time_point deadline)
      HOTGRID_REQUIRES(mutex_);
  // Notes that a coordinator is connected, so that WaitForDelivery waits for it.
  void ExtendDeliveryDeadline() HOTGRID_REQUIRES(mutex_);

  const AttemptFunction run_attempt_;
  const std::stop_token shutdown_;
  // The spool's folder and disk, for use without the mutex.
  const fs::path folder_;
  Disk& disk_;

  Mutex mutex_;
  // Notified after any change to what the mutex guards.
  std::condition_variable_any changed_;
  Spool& spool_ HOTGRID_GUARDED_BY(mutex_);
  bool waits_for_resume_ HOTGRID_GUARDED_BY(mutex_);
  // By the id of the job.
  std::map<std::string, OpenAttempt> attempts_ HOTGRID_GUARDED_BY(mutex_);
  // When the first of those started.
  uintmax_t free_bytes_before_builds_ HOTGRID_GUARDED_BY(mutex_) = 0;
  std::string pause_reason_ HOTGRID_GUARDED_BY(mutex_);

  bool is_measuring_ HOTGRID_GUARDED_BY(mutex_) = false;
  // The events that may be sent during this measurement. Otherwise a hang would be silent.
  std::vector<Spool::EventName> slow_tests_ HOTGRID_GUARDED_BY(mutex_);
  // Calls of RunBetweenMeasurements that are waiting or running.
  int blocking_calls_ HOTGRID_GUARDED_BY(mutex_) = 0;
  // The store of each call of Listen that is waiting.
  std::multiset<std::string> listeners_ HOTGRID_GUARDED_BY(mutex_);
  Spool::EventName last_sent_ HOTGRID_GUARDED_BY(mutex_);
  int times_resent_ HOTGRID_GUARDED_BY(mutex_) = 0;
  // Until this time, a silent coordinator is assumed to be storing an event, and not to have gone.
  Clock::time_point delivery_deadline_ HOTGRID_GUARDED_BY(mutex_);
};

}  // namespace hotgrid
