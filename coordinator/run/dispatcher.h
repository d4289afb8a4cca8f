#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "common/mutex.h"
#include "coordinator/run/planning.h"
#include "coordinator/run/worker_health.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {

// Called for each event after the store has committed it. Calls never overlap. It may use the
// store, and must not call the dispatcher.
using EventObserver = std::function<void(const PlannedJob& job, const proto::Event& event)>;

// For one run, gives the workers jobs for the repeats that the store lacks, and commits their
// events. All durable state is in the store, so a call that throws can be repeated.
//
// It starts no thread, so a simulation can call it step by step. It is thread-safe, with this rule:
// for each worker, one thread at a time calls OnConnected, then SendAndReceive repeatedly, and
// OnDisconnected or OnFault if one of those throws. No lock is held during a call to a worker.
// Nobody else may use the store or the planner while one of its methods runs.
class Dispatcher {
 public:
  // `infos` has one entry for each worker of the matrix. A `worker` below is an index into it.
  Dispatcher(Store& store, const Matrix& matrix, Planning& planner, std::vector<WorkerInfo> infos,
             EventObserver observe);

  // Compares the worker's jobs with the store's open jobs, and withdraws those that only one has.
  void OnConnected(size_t worker, WorkerClient& client) HOTGRID_EXCLUDES(mutex_);
  // Sends the queued requests, then waits up to `timeout` for one event. The event is committed
  // before it is acknowledged. Throws Error for a finished repeat that the store cannot take.
  void SendAndReceive(size_t worker, WorkerClient& client, Duration timeout)
      HOTGRID_EXCLUDES(mutex_);
  void OnDisconnected(size_t worker, const WorkerUnavailable& error) HOTGRID_EXCLUDES(mutex_);
  void OnFault(size_t worker, const WorkerFault& fault) HOTGRID_EXCLUDES(mutex_);

  // Makes a new plan if the last one is outdated. Returns whether the run is over: every cell is
  // done, has failed in this run, or needs a worker that has been away for too long. Throws Error
  // if the store has been deleted or replaced.
  bool Replan() HOTGRID_EXCLUDES(mutex_);
  // Returns when the plan is outdated, or after a short time. Throws Interrupted after `stop`.
  void WaitForChange(const std::stop_token& stop) HOTGRID_EXCLUDES(mutex_);

  // The number of jobs that are planned and have not reached their workers.
  size_t UndeliveredJobs() HOTGRID_EXCLUDES(mutex_);
  // Whether the workers have received all remaining work, and can finish it without us.
  bool AllJobsDelivered() HOTGRID_EXCLUDES(mutex_);

 private:
  // Plan leads from kOutdated to one of the others, and OutdatePlan leads back.
  enum class PlanState {
    kOutdated,          // There is no plan yet, or something has happened that may change it.
    kWaitingForWorker,  // Some work has no job, because its worker is away.
    kWaitingForJobs,    // More can be planned when a pilot or a withdrawn job has ended.
    kComplete,          // All work that can be done has a job.
  };

  // How far we have got with a worker. A lost connection does not change it: see WorkerHealth.
  enum class SessionState {
    kNew,        // It has not been connected in this run.
    kConnected,  // Its jobs have been compared with the store's. Its queue may still be paused.
    kResumed,    // Since it last connected, it has been told to run its queue.
  };

  struct Request {
    enum class Kind { kSubmit, kWithdraw, kWithdrawUnlessStarted };
    Kind kind;
    PlannedJob job;
  };

  // What we know of one worker.
  struct Session {
    std::string name;
    WorkerHealth health;
    SessionState state = SessionState::kNew;
    // The plan becomes outdated when the worker has no more events to send. One failure can end
    // many jobs, and this makes one new plan do for all of them.
    bool replan_after_events = false;
    // The last plan has work that no other worker can do.
    bool is_required = false;
    // A request is removed only when it is known to have arrived.
    std::deque<Request> requests = {};
    // The jobs that it has or is about to get, until their last events are acknowledged.
    std::set<std::string> jobs = {};
    // Those of `jobs` that are newer than a store that was restored from a backup. They may use the
    // keys of its cells for other cells, so nothing is submitted until they have gone.
    std::set<std::string> unknown_jobs = {};
    // The withdrawals that were requested on this connection, so that each is sent once.
    std::set<std::pair<std::string, Request::Kind>> withdrawals = {};
    // Ends the wait for an event, when there are new requests.
    std::stop_source wake = {};
  };

  static void QueueWithdrawal(Session& session, const PlannedJob& job, Request::Kind kind);
  static bool CanSend(const Session& session);
  // Whether the run need not wait for this worker any longer.
  static bool IsFinished(const Session& session);

  void Plan() HOTGRID_REQUIRES(mutex_);
  void OutdatePlan() HOTGRID_REQUIRES(mutex_);
  void OnWithdrawal(Session& session, const std::string& job, proto::Withdrawal::Result result)
      HOTGRID_REQUIRES(mutex_);
  void OnCommitted(Session& session, const PlannedJob& job, const proto::Event& event)
      HOTGRID_REQUIRES(mutex_);

  // These release the mutex during each call to the worker.
  void SendRequests(Session& session, WorkerClient& client) HOTGRID_REQUIRES(mutex_);
  void SendSubmission(Session& session, WorkerClient& client) HOTGRID_REQUIRES(mutex_);
  void SendWithdrawal(Session& session, WorkerClient& client, bool unless_started)
      HOTGRID_REQUIRES(mutex_);
  void ReceiveEvent(Session& session, WorkerClient& client, const proto::Event& event)
      HOTGRID_REQUIRES(mutex_);

  const Matrix& matrix_;
  const EventObserver observe_;
  const int64_t started_unix_ms_ = UnixMillisNow();

  Mutex mutex_;
  std::condition_variable_any plan_outdated_;
  Store& store_ HOTGRID_GUARDED_BY(mutex_);
  Planning& planner_ HOTGRID_GUARDED_BY(mutex_);
  // These two have one entry for each worker. Their sizes never change.
  std::vector<WorkerInfo> infos_ HOTGRID_GUARDED_BY(mutex_);
  std::deque<Session> sessions_ HOTGRID_GUARDED_BY(mutex_);
  PlanState plan_state_ HOTGRID_GUARDED_BY(mutex_) = PlanState::kOutdated;
  FailureHistory failures_ HOTGRID_GUARDED_BY(mutex_);
  // Jobs that a worker refused to give up because they had started. No event may show that yet.
  std::set<std::string> started_jobs_ HOTGRID_GUARDED_BY(mutex_);
  // Open jobs of earlier runs. If one failed before this run started, this run retries its cell.
  std::set<std::string> earlier_jobs_ HOTGRID_GUARDED_BY(mutex_);
};

}  // namespace hotgrid
