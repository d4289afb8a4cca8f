// The part of Queue that a coordinator calls.

#include <algorithm>

#include "common/any_store.h"
#include "common/error.h"
#include "worker/queue/queue.h"

namespace hotgrid {
namespace {

bool IsBusyForAnother(const Spool& spool, const std::string& store) {
  return store != kAnyStore && spool.Owner().value_or(store) != store;
}

}  // namespace

void Queue::RequireOwner(const std::string& store) const {
  if (IsBusyForAnother(spool_, store)) {
    throw Error("it is busy with the jobs of another coordinator's store");
  }
}

void Queue::Describe(const std::string& store, proto::Description& description) {
  const MutexLock lock(mutex_);
  description.set_pause_reason(PauseReason());
  if (IsBusyForAnother(spool_, store)) {
    return description.set_busy_with(spool_.jobs().begin()->second.job.cell());
  }
  for (const auto& [order, queued] : spool_.jobs()) description.add_jobs(queued.job.id());
}

bool Queue::Submit(const proto::Job& job) {
  const MutexLock lock(mutex_);
  RequireOwner(job.store());
  ExtendDeliveryDeadline();
  changed_.notify_all();
  return spool_.Add(job);
}

void Queue::Resume(const std::string& store) {
  const MutexLock lock(mutex_);
  RequireOwner(store);
  waits_for_resume_ = false;
  changed_.notify_all();
}

proto::Withdrawal::Result Queue::Withdraw(const proto::WithdrawRequest& request) {
  const MutexLock lock(mutex_);
  RequireOwner(request.job().store());
  const Spool::QueuedJob* queued = spool_.Find(request.job().job());
  if (queued == nullptr) {
    spool_.AddTombstone(request.job().job());
    return proto::Withdrawal::RESULT_NOT_HELD;
  }
  if (queued->progress.is_over()) return proto::Withdrawal::RESULT_ENDING;
  const OpenAttempt* attempt = FindAttempt(*queued);
  const bool has_started =
      queued->progress.attempts() > 0 || (attempt != nullptr && attempt->has_started);
  if (request.unless_started() && has_started) return proto::Withdrawal::RESULT_KEPT;
  WithdrawJob(*queued);
  return proto::Withdrawal::RESULT_ENDING;
}

std::optional<proto::ListenResponse> Queue::Listen(const proto::ListenRequest& request,
                                                   const std::function<bool()>& is_cancelled) {
  const MutexLock lock(mutex_);
  RequireOwner(request.store());
  const auto has_event = [&]() HOTGRID_REQUIRES(mutex_) {
    return spool_.HasEvents() && !IsBusyForAnother(spool_, request.store()) &&
           (!is_measuring_ || std::ranges::count(slow_tests_, spool_.OldestEventName()) > 0);
  };
  const auto has_response = [&]() HOTGRID_REQUIRES(mutex_) {
    return has_event() || PauseReason() != request.pause_reason();
  };
  const auto listener = listeners_.insert(request.store());
  if (request.wait_ms() > 0) {
    changed_.wait_for(mutex_, shutdown_, Duration(request.wait_ms()), has_response);
  }
  listeners_.erase(listener);
  if (is_cancelled && is_cancelled()) {
    changed_.notify_all();
    return std::nullopt;
  }
  if (has_event()) {
    const bool is_resent =
        std::exchange(last_sent_, spool_.OldestEventName()) == spool_.OldestEventName();
    times_resent_ = is_resent ? times_resent_ + 1 : 0;
  }
  ExtendDeliveryDeadline();
  changed_.notify_all();
  if (!has_response()) return std::nullopt;
  proto::ListenResponse response;
  response.set_pause_reason(PauseReason());
  if (has_event()) *response.mutable_event() = spool_.OldestEvent();
  return response;
}

fs::path Queue::RecordingPath(const proto::DownloadRequest& request) {
  const MutexLock lock(mutex_);
  RequireOwner(request.job().store());
  const Spool::QueuedJob* queued = spool_.Find(request.job().job());
  if (queued == nullptr) throw Error("it has no job {}", request.job().job());
  ExtendDeliveryDeadline();
  return Spool::RecordingPath(*queued, request.repeat(), request.index());
}

void Queue::Acknowledge(const proto::EventName& name) {
  const MutexLock lock(mutex_);
  RequireOwner(name.job().store());
  times_resent_ = 0;
  ExtendDeliveryDeadline();
  spool_.Acknowledge({name.job().job(), name.sequence()});
  changed_.notify_all();
}

bool Queue::RunBetweenMeasurements(bool may_block, const std::function<void()>& work) {
  const MutexLock lock(mutex_);
  if (is_measuring_ && !may_block) return false;
  ++blocking_calls_;
  const auto finish = [&]() HOTGRID_REQUIRES(mutex_) {
    --blocking_calls_;
    ExtendDeliveryDeadline();
    changed_.notify_all();
  };
  try {
    const auto is_between = [&]() HOTGRID_REQUIRES(mutex_) { return !is_measuring_; };
    if (!changed_.wait(mutex_, shutdown_, is_between)) throw Interrupted();
    const MutexUnlock unlock(mutex_);
    work();
  } catch (...) {
    finish();
    throw;
  }
  finish();
  return true;
}

void Queue::ExtendDeliveryDeadline() {
  // The longest time for which a coordinator that has gone can delay a measurement.
  constexpr std::chrono::seconds kDeliveryTimeout(10);
  // A coordinator that keeps asking for the same event cannot store it, so do not wait for it.
  constexpr int kMaxResends = 2;
  if (times_resent_ <= kMaxResends) delivery_deadline_ = Clock::now() + kDeliveryTimeout;
}

void Queue::WaitForDelivery(const std::stop_token& stop, Clock::time_point deadline) {
  const auto is_delivered = [&]() HOTGRID_REQUIRES(mutex_) { return !spool_.HasEvents(); };
  // A waiting Listen is about to return an event, and will then extend the deadline.
  changed_.wait(mutex_, stop, [&]() HOTGRID_REQUIRES(mutex_) {
    return is_delivered() || !listeners_.contains(*spool_.Owner());
  });
  while (!is_delivered() && !stop.stop_requested()) {
    const Clock::time_point until = std::min(deadline, delivery_deadline_);
    if (Clock::now() >= until) break;
    changed_.wait_until(mutex_, stop, until, is_delivered);
  }
}

}  // namespace hotgrid
