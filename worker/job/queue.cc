#include "worker/job/queue.h"

#include <spdlog/spdlog.h>

#include "common/error.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;

// The longest that a coordinator which has gone away can hold up a measurement.
constexpr std::chrono::seconds kPatience(20);

constexpr const char* kWithdrawnCause = "the coordinator withdrew the job";

}  // namespace

Queue::Queue(Spool& spool, AttemptFunction attempt, bool paused)
    : spool_(spool), attempt_(std::move(attempt)), paused_(paused) {}

void Queue::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return !paused_ && spool_.FirstNotOver() != nullptr; };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const Spool::HeldJob* held = spool_.FirstNotOver();
    const proto::Job job = spool_.Remainder(*held);
    running_ = {.held = held, .attempt = held->progress.attempts() + 1};
    std::stop_source attempt_stop = running_->stop;
    spdlog::info("{}: attempt {} at job {}", job.cell(), running_->attempt, job.id());

    lock.unlock();
    const std::stop_callback forward(stop, [&] { attempt_stop.request_stop(); });
    Ended ended = attempt_(job, *this, attempt_stop.get_token());
    lock.lock();
    Conclude(std::move(ended));
  }
}

void Queue::Conclude(Ended ended) {
  const Spool::HeldJob& held = *running_->held;
  if (running_->withdrawn) {
    if (ended.outcome() == Ended::OUTCOME_INTERRUPTED) {
      ended.set_outcome(Ended::OUTCOME_WITHDRAWN);
      ended.set_cause(kWithdrawnCause);
    }
    ended.set_job_over(true);
  }
  if (ended.outcome() == Ended::OUTCOME_FAILED && held.progress.failures() >= held.job.retries()) {
    ended.set_job_over(true);
  }
  spdlog::info("{}: {} {}", held.job.cell(), Ended::Outcome_Name(ended.outcome()), ended.cause());

  proto::Event event;
  event.set_job(held.job.id());
  event.set_attempt(running_->attempt);
  *event.mutable_ended() = std::move(ended);
  running_.reset();
  spool_.Record(std::move(event));
  changed_.notify_all();
}

void Queue::Record(proto::Event event, const std::vector<fs::path>& recordings) {
  // Only this thread changes running_, so it may be read without the lock.
  uint32_t index = 0;
  for (const fs::path& recording : recordings) {
    DurableFile copy(Spool::RecordingPath(*running_->held, event.repeat().number(), index++));
    ReadPieces(recording, [&](std::string_view piece) { copy.Append(piece); });
    copy.Commit();
  }
  const std::scoped_lock lock(mutex_);
  event.set_job(running_->held->job.id());
  event.set_attempt(running_->attempt);
  spool_.Record(std::move(event));
  changed_.notify_all();
}

void Queue::SetMeasuring(bool measuring) {
  std::unique_lock lock(mutex_);
  const std::stop_token stop = running_->stop.get_token();
  const auto drained = [&] { return !spool_.HasEvents(); };
  while (measuring && !drained() && !stop.stop_requested()) {
    if (listeners_ > 0) listening_until_ = Clock::now() + kPatience;
    if (Clock::now() >= listening_until_) break;
    changed_.wait_until(lock, stop, Clock::time_point(listening_until_), drained);
  }
  measuring_ = measuring;
  changed_.notify_all();
}

std::unique_lock<std::mutex> Queue::LockFor(const std::string& store) {
  std::unique_lock lock(mutex_);
  if (spool_.Owner().value_or(store) != store) {
    throw Error("the worker is busy with the jobs of another store");
  }
  return lock;
}

std::vector<std::string> Queue::JobsOf(const std::string& store) {
  const auto lock = LockFor(store);
  return spool_.JobIds();
}

bool Queue::Submit(const proto::Job& job) {
  const auto lock = LockFor(job.store());
  changed_.notify_all();
  return spool_.Add(job);
}

void Queue::Resume(const std::string& store) {
  const auto lock = LockFor(store);
  paused_ = false;
  changed_.notify_all();
}

void Queue::Withdraw(const std::string& store, const std::string& job) {
  const auto lock = LockFor(store);
  if (running_ && running_->held->job.id() == job) {
    running_->withdrawn = true;
    running_->stop.request_stop();
  } else {
    spool_.Withdraw(job, kWithdrawnCause);
  }
  changed_.notify_all();
}

std::optional<std::string> Queue::NextEvent(const std::string& store, Duration wait,
                                            const std::stop_token& stop) {
  auto lock = LockFor(store);
  ++listeners_;
  const bool ready = changed_.wait_for(lock, stop, wait, [&] {
    return spool_.HasEvents() && spool_.Owner() == store && !measuring_;
  });
  --listeners_;
  listening_until_ = Clock::now() + kPatience;
  return ready ? std::optional(spool_.OldestEvent()) : std::nullopt;
}

fs::path Queue::RecordingPath(const std::string& store, const std::string& job, uint32_t repeat,
                              uint32_t index) {
  const auto lock = LockFor(store);
  const Spool::HeldJob* held = spool_.Find(job);
  if (held == nullptr) throw Error("the worker has no job {}", job);
  listening_until_ = Clock::now() + kPatience;
  return Spool::RecordingPath(*held, repeat, index);
}

void Queue::Acknowledge(const std::string& store, const std::string& job, uint32_t sequence) {
  const auto lock = LockFor(store);
  spool_.Acknowledge(job, sequence);
  changed_.notify_all();
}

}  // namespace hotgrid
