#include "coordinator/run/dispatcher.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "common/digest.h"
#include "coordinator/run/recordings.h"
#include "coordinator/store/workers.h"

namespace hotgrid {

Dispatcher::Dispatcher(Store& store, const Matrix& matrix, Planning& planner,
                       std::vector<WorkerInfo> infos, EventObserver observe)
    : matrix_(matrix),
      observe_(std::move(observe)),
      store_(store),
      planner_(planner),
      infos_(std::move(infos)) {
  for (const WorkerInfo& info : infos_) {
    Session& session = sessions_.emplace_back(Session{info.worker, {store, matrix, info.worker}});
    if (info.unavailable) session.health.OnDisconnected(info.unavailable->what());
    session.health.SetPauseReason(info.description.pause_reason());
  }
  for (const PlannedJob& job : OpenJobs(store)) earlier_jobs_.insert(job.id);
}

void Dispatcher::OnConnected(size_t worker, WorkerClient& client) {
  const MutexLock lock(mutex_);
  const std::string name = infos_[worker].worker;
  const bool was_never_queried = infos_[worker].unavailable.has_value();
  std::optional<WorkerInfo> new_info;
  proto::Description description;
  {
    const MutexUnlock unlock(mutex_);
    if (was_never_queried) new_info = QueryWorker(matrix_, name, client, /*may_block=*/true);
    description = client.Describe(std::nullopt);
    RequireNotBusy(description);
  }

  Session& session = sessions_[worker];
  const std::vector<std::string> open = OpenJobIds(store_, name);
  const std::set<std::string> ours(open.begin(), open.end());
  if (new_info) {
    RecordWorker(store_, {name, description.machine().id(), description.machine().hostname()});
    infos_[worker] = std::move(*new_info);
  }
  // A worker that restarts forgets that its running job was withdrawn, so a new plan repeats that.
  session.replan_after_events |= was_never_queried || plan_state_ == PlanState::kWaitingForWorker ||
                                 open.empty() || !session.withdrawals.empty();
  session.withdrawals.clear();

  session.jobs = {description.jobs().begin(), description.jobs().end()};
  for (const Request& request : session.requests) {
    if (request.kind == Request::Kind::kSubmit && ours.contains(request.job.id)) {
      session.jobs.insert(request.job.id);
    }
  }
  // A job that only the worker has is over, or is unknown.
  session.unknown_jobs.clear();
  for (const std::string& id : description.jobs() | std::views::reverse) {
    if (ours.contains(id)) continue;
    if (!FindJob(store_, id)) session.unknown_jobs.insert(id);
    QueueWithdrawal(session, {.id = id}, Request::Kind::kWithdraw);
  }
  std::ranges::stable_partition(session.requests, [&](const Request& request) {
    return session.unknown_jobs.contains(request.job.id);
  });
  // A job that only the store has may still be in the network. Once withdrawn, it never starts.
  for (const std::string& id : open) {
    if (session.jobs.insert(id).second) {
      QueueWithdrawal(session, {.id = id}, Request::Kind::kWithdraw);
    }
  }
  session.state = SessionState::kConnected;
  session.health.OnConnected();
}

void Dispatcher::OnDisconnected(size_t worker, const WorkerUnavailable& error) {
  const MutexLock lock(mutex_);
  Session& session = sessions_[worker];
  session.health.OnDisconnected(error.what());
  if (std::exchange(session.replan_after_events, false)) OutdatePlan();
}

void Dispatcher::OnFault(size_t worker, const WorkerFault& fault) {
  const MutexLock lock(mutex_);
  sessions_[worker].health.SetFault(fault.what());
}

void Dispatcher::SendAndReceive(size_t worker, WorkerClient& client, Duration timeout) {
  const MutexLock lock(mutex_);
  Session& session = sessions_[worker];
  std::string fault;
  try {
    SendRequests(session, client);
  } catch (const WorkerFault& error) {
    // Go on to receive: if its disk is full, acknowledging its events makes room.
    fault = error.what();
    timeout = std::min<Duration>(timeout, std::chrono::seconds(2));
  }

  const bool has_more_to_send = CanSend(session) || (session.unknown_jobs.empty() &&
                                                     session.state != SessionState::kResumed &&
                                                     plan_state_ != PlanState::kOutdated);
  if (session.replan_after_events || (fault.empty() && has_more_to_send)) {
    timeout = Duration::zero();
  }
  const std::stop_token wake = (session.wake = {}).get_token();
  const std::string pause_reason = session.health.pause_reason();
  std::optional<proto::ListenResponse> response;
  {
    const MutexUnlock unlock(mutex_);
    response = client.Listen(timeout, pause_reason, wake);
  }
  if (!response && timeout >= kListenTimeout && !wake.stop_requested() && !session.jobs.empty()) {
    // Its jobs may have been evicted, and then no event would ever come.
    const MutexUnlock unlock(mutex_);
    return OnConnected(worker, client);
  }
  const bool has_event = response && response->has_event();
  if (has_event) {
    planner_.ExplainMissingFile(*response->mutable_event());
    ReceiveEvent(session, client, response->event());
  }

  session.health.SetFault(fault);
  if (response) session.health.SetPauseReason(response->pause_reason());
  session.replan_after_events |= pause_reason.empty() != session.health.pause_reason().empty();
  if (!has_event && std::exchange(session.replan_after_events, false)) OutdatePlan();
}

bool Dispatcher::CanSend(const Session& session) {
  return !session.requests.empty() &&
         (session.unknown_jobs.empty() || session.requests.front().kind != Request::Kind::kSubmit);
}

void Dispatcher::SendRequests(Session& session, WorkerClient& client) {
  while (CanSend(session)) {
    switch (session.requests.front().kind) {
      case Request::Kind::kSubmit:
        SendSubmission(session, client);
        break;
      case Request::Kind::kWithdraw:
        SendWithdrawal(session, client, /*unless_started=*/false);
        break;
      case Request::Kind::kWithdrawUnlessStarted:
        SendWithdrawal(session, client, /*unless_started=*/true);
        break;
    }
  }
  // The queue is resumed only under a current plan, since a new one may withdraw its next job.
  if (session.state == SessionState::kResumed || session.replan_after_events ||
      plan_state_ == PlanState::kOutdated || !session.unknown_jobs.empty()) {
    return;
  }
  {
    const MutexUnlock unlock(mutex_);
    client.Resume();
  }
  session.state = SessionState::kResumed;
}

void Dispatcher::SendSubmission(Session& session, WorkerClient& client) {
  Planning::Submission submission = planner_.SubmissionOf(session.requests.front().job);
  {
    const MutexUnlock unlock(mutex_);
    client.Submit(std::move(submission.job), submission.archive);
  }
  session.requests.pop_front();
}

void Dispatcher::SendWithdrawal(Session& session, WorkerClient& client, bool unless_started) {
  const std::string job = session.requests.front().job.id;
  proto::Withdrawal::Result result = proto::Withdrawal::RESULT_NOT_HELD;
  // A worker would remember the withdrawal, and ignore the job if the original still submits it.
  if (!IsInheritedJob(store_, job)) {
    const MutexUnlock unlock(mutex_);
    result = client.Withdraw(job, unless_started);
  }
  OnWithdrawal(session, job, result);
}

void Dispatcher::OnWithdrawal(Session& session, const std::string& job,
                              proto::Withdrawal::Result result) {
  if (result == proto::Withdrawal::RESULT_NOT_HELD) {
    CloseLostJob(store_, job);
    session.jobs.erase(job);
    session.unknown_jobs.erase(job);
    session.replan_after_events = true;
  }
  session.requests.pop_front();
  if (result == proto::Withdrawal::RESULT_KEPT) {
    // The job has started, so the other jobs of its group must stay on this worker too.
    started_jobs_.insert(job);
    std::erase_if(session.requests, [](const Request& request) {
      return request.kind == Request::Kind::kWithdrawUnlessStarted;
    });
    std::erase_if(session.withdrawals, [](const auto& sent) {
      return sent.second == Request::Kind::kWithdrawUnlessStarted;
    });
    session.replan_after_events = true;
  }
}

void Dispatcher::ReceiveEvent(Session& session, WorkerClient& client, const proto::Event& event) {
  store_.RequireInPlace();
  const std::optional<PlannedJob> job = FindJob(store_, event.job());
  if (!job && event.has_repeat()) {
    throw Error(
        "{} has finished repeats of jobs that are newer than {}, which must be a backup. Put the "
        "newer store back to collect them, or drop them with `hotgrid cancel`",
        session.name, store_.path().native());
  }
  if (job && !event.repeat().recordings().empty()) {
    const fs::path folder =
        RecordingsFolderOf(store_, GetCell(store_, job->target.cell), event.repeat().number());
    const MutexUnlock unlock(mutex_);
    DownloadRecordings(client, event, folder);
  }
  if (CommitEvent(store_, event)) {
    OnCommitted(session, *job, event);
    observe_(*job, event);
  }
  {
    const MutexUnlock unlock(mutex_);
    client.Acknowledge(event);
  }

  if (!event.ended().job_over()) return;
  session.jobs.erase(event.job());
  session.unknown_jobs.erase(event.job());
  for (const auto kind : {Request::Kind::kWithdraw, Request::Kind::kWithdrawUnlessStarted}) {
    session.replan_after_events |= session.withdrawals.erase({event.job(), kind}) > 0;
  }
  session.replan_after_events |= session.jobs.empty();
}

void Dispatcher::OnCommitted(Session& session, const PlannedJob& job, const proto::Event& event) {
  session.health.ExpectReboot(!event.phase().boot_id().empty());
  const bool is_result = event.has_repeat() || event.has_screening() || event.has_turn();
  if (is_result && failures_.AddRepeat(job.worker, job.target.cell)) OutdatePlan();
  const proto::AttemptEnded& ended = event.ended();
  if (!ended.job_over()) return;
  const bool is_of_earlier_run =
      earlier_jobs_.contains(job.id) && event.unix_ms() < started_unix_ms_;
  if (ended.outcome() == proto::AttemptEnded::OUTCOME_FAILED && !is_of_earlier_run &&
      !TraitsOf(job.target.kind).is_optional) {
    failures_.AddFailure(job.worker, job.target.cell, planner_.ProjectOf(job.target.cell));
  }
  session.replan_after_events |= ended.outcome() != proto::AttemptEnded::OUTCOME_DONE ||
                                 !TraitsOf(job.target.kind).makes_repeats;
}

void Dispatcher::OutdatePlan() {
  plan_state_ = PlanState::kOutdated;
  plan_outdated_.notify_all();
}

bool Dispatcher::IsFinished(const Session& session) {
  switch (session.health.presence()) {
    case WorkerHealth::Presence::kPresent:
      return session.state != SessionState::kNew && session.jobs.empty() &&
             !session.replan_after_events;
    case WorkerHealth::Presence::kAway:
      return !session.is_required;
    case WorkerHealth::Presence::kOverdue:
      break;
  }
  return true;
}

bool Dispatcher::Replan() {
  const MutexLock lock(mutex_);
  store_.RequireInPlace();
  if (plan_state_ == PlanState::kOutdated) Plan();
  for (Session& session : sessions_) {
    if (session.is_required) session.health.CheckTimeout();
  }
  return std::ranges::all_of(sessions_, IsFinished);
}

void Dispatcher::WaitForChange(const std::stop_token& stop) {
  const MutexLock lock(mutex_);
  plan_outdated_.wait_for(mutex_, stop, Duration(250), [this]() HOTGRID_REQUIRES(mutex_) {
    return plan_state_ == PlanState::kOutdated;
  });
  if (stop.stop_requested()) throw Interrupted();
}

void Dispatcher::Plan() {
  std::vector<WorkerState> workers;
  std::map<std::string, Session*> session_of;
  for (size_t i = 0; i < sessions_.size(); ++i) {
    const std::string& name = infos_[i].worker;
    WorkerHealth& health = sessions_[i].health;
    health.SetAside(failures_.IsSetAside(name));
    workers.push_back({name, health.presence() == WorkerHealth::Presence::kPresent,
                       failures_.IsSetAside(name) || !health.pause_reason().empty()});
    session_of[name] = &sessions_[i];
  }
  const std::vector<Group> groups = planner_.Groups(infos_, failures_);
  std::vector<PlannedJob> open;
  std::set<std::string> required_workers;
  for (PlannedJob& job : OpenJobs(store_)) {
    if (planner_.IsUnresolved(job.target.cell)) {
      // Without its source the job cannot be planned again, so we leave it and wait for it.
      required_workers.insert(job.worker);
      continue;
    }
    job.has_started |= started_jobs_.contains(job.id);
    open.push_back(std::move(job));
  }
  Decision decision = Schedule(groups, open, workers, {matrix_.batch, matrix_.fleet.seed});
  store_.Transaction([&]() HOTGRID_REQUIRES(mutex_) {
    for (PlannedJob& job : decision.add) {
      job.id = RandomId();
      AddJob(store_, job, matrix_.fleet.IsDetached());
    }
  });

  // The last job is withdrawn first, so that the worker does not start the next as one ends.
  for (const PlannedJob& job : decision.withdraw | std::views::reverse) {
    QueueWithdrawal(*session_of.at(job.worker), job, Request::Kind::kWithdraw);
  }
  for (const PlannedJob& job : decision.reassign) {
    QueueWithdrawal(*session_of.at(job.worker), job, Request::Kind::kWithdrawUnlessStarted);
  }
  for (PlannedJob& job : decision.add) {
    Session& session = *session_of.at(job.worker);
    session.jobs.insert(job.id);
    session.requests.push_back({Request::Kind::kSubmit, std::move(job)});
  }
  required_workers.merge(decision.required_workers);
  for (const auto& [name, session] : session_of) {
    session->is_required = required_workers.contains(name);
    if (!session->requests.empty() || session->state != SessionState::kResumed) {
      session->wake.request_stop();
    }
  }

  const bool has_job_without_repeats = std::ranges::any_of(groups, [](const Group& group) {
    return !group.needs.empty() && !TraitsOf(group.needs.front().target.kind).makes_repeats;
  });
  if (decision.has_unplaced) {
    plan_state_ = PlanState::kWaitingForWorker;
  } else if (has_job_without_repeats || !decision.withdraw.empty() || !decision.reassign.empty()) {
    plan_state_ = PlanState::kWaitingForJobs;
  } else {
    plan_state_ = PlanState::kComplete;
  }
}

void Dispatcher::QueueWithdrawal(Session& session, const PlannedJob& job, Request::Kind kind) {
  if (session.withdrawals.emplace(job.id, kind).second) session.requests.push_back({kind, job});
}

bool Dispatcher::AllJobsDelivered() {
  const MutexLock lock(mutex_);
  const auto is_up_to_date = [](const Session& session) {
    return session.requests.empty() && !session.replan_after_events &&
           (session.state != SessionState::kNew || !session.is_required);
  };
  const auto has_jobs = [](const Session& session) { return !session.jobs.empty(); };
  return plan_state_ == PlanState::kComplete && std::ranges::all_of(sessions_, is_up_to_date) &&
         std::ranges::any_of(sessions_, has_jobs);
}

size_t Dispatcher::UndeliveredJobs() {
  const MutexLock lock(mutex_);
  size_t count = 0;
  for (const Session& session : sessions_) {
    count += std::ranges::count(session.requests, Request::Kind::kSubmit, &Request::kind);
  }
  return count;
}

}  // namespace hotgrid
