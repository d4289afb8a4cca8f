// Runs attempts. queue_rpcs.cc has the part of Queue that a coordinator calls.

#include "worker/queue/queue.h"
#include "common/explain.h"

#include <spdlog/spdlog.h>

#include <future>
#include <list>
#include <ranges>

#include "common/error.h"
#include "common/job_kind.h"
#include "common/text.h"
#include "worker/queue/attempt_end.h"
#include "worker/queue/progress.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;

// A job that keeps killing the worker must not block the jobs behind it.
constexpr uint32_t kMaxWorkerDeaths = 6;

// Each has a build on the disk, and a thread.
constexpr size_t kMaxAttemptsInTurns = 64;

Ended EndOfLostAttempt(const Spool::QueuedJob& queued) {
  if (HasAllResults(queued.job, queued.progress.results())) {
    return AttemptEnd(Ended::OUTCOME_DONE, "", true);
  }
  if (queued.progress.worker_deaths() + 1 < kMaxWorkerDeaths) {
    return AttemptEnd(Ended::OUTCOME_INTERRUPTED, kWorkerDiedCause, false);
  }
  return AttemptEnd(
      Ended::OUTCOME_FAILED,
      fmt::format("{} {} times without finishing a repeat; the job may use up the machine's memory",
                  kWorkerDiedCause, kMaxWorkerDeaths),
      true);
}

}  // namespace

class Queue::AttemptReporter final : public Reporter {
 public:
  AttemptReporter(Queue& queue, OpenAttempt& attempt, std::stop_token stop)
      : queue_(queue), attempt_(attempt), stop_(std::move(stop)) {}

  void Record(proto::Event event, const std::vector<fs::path>& recordings) override {
    uint32_t index = 0;
    for (const fs::path& recording : recordings) {
      CopyToSpool(recording,
                  Spool::RecordingPath(attempt_.queued, event.repeat().number(), index++));
    }
    event.set_job(attempt_.job_id);
    event.set_attempt(attempt_.number);
    const MutexLock lock(queue_.mutex_);
    queue_.RetryWrite([&]() HOTGRID_REQUIRES(queue_.mutex_) { queue_.spool_.Record(event); });
    if (event.has_slow_test()) queue_.slow_tests_.push_back({event.job(), event.sequence()});
    // Results must not fill the disk completely, because acknowledging them needs a little space.
    if (IsResult(event)) {
      queue_.WaitForSpace([&]() HOTGRID_REQUIRES(queue_.mutex_) {
        return queue_.spool_.HasEvents() && !stop_.stop_requested();
      });
    }
  }

  void SetMeasuring(bool measuring) override {
    const MutexLock lock(queue_.mutex_);
    if (attempt_.is_waiting) return;
    // A loop, because one call leads to the next: after an upload, its job is submitted.
    while (measuring && !stop_.stop_requested()) {
      queue_.WaitForDelivery(stop_, Clock::time_point::max());
      if (queue_.blocking_calls_ == 0) break;
      queue_.changed_.wait(queue_.mutex_, stop_, [&]() HOTGRID_REQUIRES(queue_.mutex_) {
        return queue_.blocking_calls_ == 0;
      });
    }
    queue_.is_measuring_ = measuring;
    queue_.slow_tests_.clear();
    queue_.changed_.notify_all();
  }

  void PassTurn() override {
    const MutexLock lock(queue_.mutex_);
    if (attempt_.turns.empty()) return;
    attempt_.is_waiting = true;
    queue_.changed_.notify_all();
    queue_.changed_.wait(queue_.mutex_, stop_, [&] { return !attempt_.is_waiting; });
  }

  void Flush() override {
    const MutexLock lock(queue_.mutex_);
    queue_.WaitForDelivery(stop_, Clock::now() + std::chrono::seconds(2));
  }

 private:
  // Retries while the failure may be due to a full disk.
  void CopyToSpool(const fs::path& recording, const fs::path& target) {
    while (true) {
      try {
        DurableFile copy(target);
        ReadPieces(recording, [&](std::string_view piece) { copy.Append(piece); });
        return copy.Commit();
      } catch (const std::runtime_error& error) {
        std::error_code unknown;
        const bool fits = fs::file_size(recording) < fs::space(queue_.folder_, unknown).available;
        if (fits && !queue_.IsDiskNearlyFull()) throw;
        const MutexLock lock(queue_.mutex_);
        queue_.WaitForDisk(Explain(error));
      }
    }
  }

  Queue& queue_;
  OpenAttempt& attempt_;
  std::stop_token stop_;
};

Queue::Queue(Spool& spool, AttemptFunction run_attempt, bool paused, std::stop_token shutdown)
    : run_attempt_(std::move(run_attempt)),
      shutdown_(std::move(shutdown)),
      folder_(spool.folder()),
      disk_(spool.disk()),
      spool_(spool),
      waits_for_resume_(paused) {
  for (const auto& [order, queued] : spool.open_jobs()) {
    if (!queued->progress.attempt_is_open()) continue;
    const bool can_resume = queued->progress.has_reboot() || queued->job.has_slurm();
    attempts_.emplace(queued->job.id(), OpenAttempt{.queued = *queued,
                                                    .number = queued->progress.attempts(),
                                                    .is_lost = !can_resume});
  }
}

void Queue::Run() {
  std::list<std::future<void>> threads;
  while (true) {
    OpenAttempt* next = nullptr;
    {
      const MutexLock lock(mutex_);
      changed_.wait(mutex_, shutdown_, [&]() HOTGRID_REQUIRES(mutex_) {
        if (!shutdown_.stop_requested()) next = ClaimNextAttempt();
        return next != nullptr;
      });
    }
    if (next == nullptr) break;
    std::erase_if(threads, [](const std::future<void>& thread) {
      return thread.wait_for(Duration::zero()) == std::future_status::ready;
    });
    // An exception here is a bug. It terminates the worker, which then restarts from its spool.
    threads.push_back(std::async(std::launch::async, [this, next]() noexcept { Process(*next); }));
  }
}

bool Queue::RunOnce() {
  OpenAttempt* next = nullptr;
  {
    const MutexLock lock(mutex_);
    next = ClaimNextAttempt();
  }
  if (next != nullptr) Process(*next);
  return next != nullptr;
}

Queue::OpenAttempt* Queue::ClaimNextAttempt() {
  // Without Slurm, all jobs share one machine and therefore one lane.
  std::set<std::string> busy_lanes;
  const OpenAttempt* waiting = nullptr;
  for (OpenAttempt& attempt : attempts_ | std::views::values) {
    if (!std::exchange(attempt.is_claimed, true)) return &attempt;
    if (attempt.is_waiting) {
      waiting = &attempt;
    } else {
      busy_lanes.insert(attempt.lane);
    }
  }
  if (waits_for_resume_) return nullptr;

  if (waiting != nullptr) {
    const Spool::QueuedJob* next = busy_lanes.empty() ? NextInTurn(waiting->turns) : nullptr;
    if (next == nullptr) return nullptr;
    OpenAttempt* open = FindAttempt(*next);
    if (open == nullptr) return StartAttempt(*next);
    open->is_waiting = false;
    changed_.notify_all();
    return nullptr;
  }
  for (const auto& [order, queued] : spool_.open_jobs()) {
    const proto::Job& job = queued->job;
    if (attempts_.size() >= std::max(job.slurm().max_allocations(), 1U)) break;
    if (!busy_lanes.contains(job.has_slurm() ? job.lane() : "")) return StartAttempt(*queued);
  }
  return nullptr;
}

Queue::OpenAttempt* Queue::StartAttempt(const Spool::QueuedJob& queued) {
  if (attempts_.empty()) free_bytes_before_builds_ = FreeBytes();
  const OpenAttempt attempt{
      .queued = queued, .number = queued.progress.attempts() + 1, .is_claimed = true};
  return &attempts_.emplace(attempt.job_id, attempt).first->second;
}

const Spool::QueuedJob* Queue::NextInTurn(const std::string& turns) {
  const bool has_room = attempts_.size() < kMaxAttemptsInTurns && !IsDiskNearlyFull() &&
                        FreeBytes() >= free_bytes_before_builds_ / 2;
  const auto next_repeat = [](const Spool::QueuedJob& queued) {
    const uint32_t done = queued.progress.results();
    return HasAllResults(queued.job, done) ? 0 : queued.job.repeats(static_cast<int>(done));
  };
  const Spool::QueuedJob* next = nullptr;
  for (const auto& [order, queued] : spool_.open_jobs()) {
    if (queued->job.turns() != turns || (!has_room && FindAttempt(*queued) == nullptr)) continue;
    if (next == nullptr || next_repeat(*queued) < next_repeat(*next)) next = queued;
  }
  return next;
}

uintmax_t Queue::FreeBytes() const {
  std::error_code unknown;
  return fs::space(folder_, unknown).available;
}

void Queue::Process(OpenAttempt& attempt) {
  const MutexLock lock(mutex_);
  const std::string job_id = attempt.job_id;
  try {
    std::optional<Ended> ended =
        attempt.is_lost ? EndOfLostAttempt(attempt.queued) : Execute(attempt);
    if (ended) {
      RecordEnd(attempt, std::move(*ended));
      attempts_.erase(job_id);
    } else {
      attempt.is_claimed = false;
    }
  } catch (const Interrupted&) {
    spdlog::warn("stopped while the disk is full");
  }
  changed_.notify_all();
}

std::optional<Ended> Queue::Execute(OpenAttempt& attempt) {
  std::stop_source stop;
  const auto request_stop = [&] { stop.request_stop(); };
  const std::stop_callback on_shutdown(shutdown_, request_stop);
  const std::stop_callback on_withdrawal(attempt.withdrawal.get_token(), request_stop);
  const Spool::QueuedJob& queued = attempt.queued;
  if (!queued.progress.attempt_is_open()) {
    attempt.has_started = false;
    WaitForSpace([&] { return !stop.stop_requested(); });
    if (attempt.withdrawal.stop_requested()) {
      return AttemptEnd(Ended::OUTCOME_INTERRUPTED, "", false);
    }
    attempt.has_started = true;
  }

  AttemptReporter reporter(*this, attempt, stop.get_token());
  const AttemptContext context{.job = spool_.RemainingWork(queued),
                               .progress = queued.progress,
                               .attempt = attempt.number,
                               .reporter = reporter,
                               .withdrawal = attempt.withdrawal.get_token(),
                               .shutdown = shutdown_,
                               .stop = stop.get_token()};
  spdlog::info("{}: attempt {} at job {}", queued.job.cell(), attempt.number, queued.job.id());
  std::optional<Ended> ended;
  {
    const MutexUnlock unlock(mutex_);
    ended = run_attempt_(context);
  }

  // The attempt has removed its own files by now, so a full disk is not its fault.
  if (ended && ended->outcome() != Ended::OUTCOME_DONE && !stop.stop_requested() &&
      IsDiskNearlyFull()) {
    Ended interrupted =
        AttemptEnd(Ended::OUTCOME_INTERRUPTED, "the disk is full: " + ended->cause(), false);
    interrupted.set_log(ended->log());
    return interrupted;
  }
  return ended;
}

void Queue::RecordEnd(const OpenAttempt& attempt, Ended ended) {
  const Spool::QueuedJob& queued = attempt.queued;
  if (ended.outcome() == Ended::OUTCOME_INTERRUPTED) {
    if (HasAllResults(queued.job, queued.progress.results())) {
      ended.set_outcome(Ended::OUTCOME_DONE);
      ended.clear_cause();
      ended.set_job_over(true);
    } else if (attempt.withdrawal.stop_requested()) {
      ended.set_outcome(Ended::OUTCOME_WITHDRAWN);
      ended.set_cause(kWithdrawnCause);
    }
  }
  const bool failed = ended.outcome() == Ended::OUTCOME_FAILED;
  if (failed && queued.progress.failures() >= queued.job.retries()) ended.set_job_over(true);
  const bool stops_cell = ended.job_over() && (failed || ended.has_bad_test()) &&
                          !TraitsOf(KindOf(queued.job)).is_optional;
  const std::string outcome = Ended::Outcome_Name(ended.outcome());
  spdlog::info("{}: {}{}{}", queued.job.cell(), Lowercase(outcome.substr(outcome.find('_') + 1)),
               ended.cause().empty() ? "" : ": ", ended.cause());

  proto::Event event;
  event.set_job(queued.job.id());
  event.set_attempt(attempt.number);
  *event.mutable_ended() = std::move(ended);
  const int64_t cell = queued.job.cell_key();
  RetryWrite([&]() HOTGRID_REQUIRES(mutex_) {
    // A withdrawal may also come while we wait for the disk.
    if (attempt.withdrawal.stop_requested()) event.mutable_ended()->set_job_over(true);
    spool_.Record(event);
  });
  if (!stops_cell) return;
  RetryWrite([&]() HOTGRID_REQUIRES(mutex_) {
    // A copy, because a withdrawal changes the map.
    for (const auto& [order, other] : std::map(spool_.open_jobs())) {
      if (other->job.cell_key() == cell) WithdrawJob(*other, "an earlier job of the cell failed");
    }
  });
}

Queue::OpenAttempt* Queue::FindAttempt(const Spool::QueuedJob& queued) {
  const auto entry = attempts_.find(queued.job.id());
  return entry != attempts_.end() ? &entry->second : nullptr;
}

void Queue::WithdrawJob(const Spool::QueuedJob& queued, const std::string& cause) {
  if (OpenAttempt* attempt = FindAttempt(queued)) {
    attempt->withdrawal.request_stop();
    return;
  }
  proto::Event event;
  event.set_job(queued.job.id());
  *event.mutable_ended() = AttemptEnd(Ended::OUTCOME_WITHDRAWN, cause, true);
  spool_.Record(event);
  changed_.notify_all();
}

void Queue::RetryWrite(const std::function<void()>& write) {
  while (true) {
    try {
      write();
      break;
    } catch (const std::runtime_error& error) {
      WaitForDisk(Explain(error));
    }
  }
  SetPauseReason("");
  changed_.notify_all();
}

void Queue::WaitForSpace(const std::function<bool()>& keep_waiting) {
  while (keep_waiting() && IsDiskNearlyFull()) WaitForDisk(DiskFullMessage());
  SetPauseReason("");
}

void Queue::WaitForDisk(const std::string& reason) {
  SetPauseReason(reason);
  const MutexUnlock unlock(mutex_);
  disk_.Wait(shutdown_);
}

std::string Queue::DiskFullMessage() const {
  return fmt::format("the disk of {} is nearly full", folder_.native());
}

std::string Queue::PauseReason() const {
  const bool is_idle = attempts_.empty() && pause_reason_.empty();
  return is_idle && IsDiskNearlyFull() ? DiskFullMessage() : pause_reason_;
}

void Queue::SetPauseReason(const std::string& reason) {
  if (reason == pause_reason_) return;
  pause_reason_ = reason;
  reason.empty() ? spdlog::info("the queue goes on") : spdlog::warn("paused: {}", reason);
  changed_.notify_all();
}

}  // namespace hotgrid
