#include "worker/executors/slurm/submitter.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/explain.h"
#include "common/process.h"
#include "common/sleep.h"
#include "worker/executors/slurm/cluster.h"
#include "worker/executors/slurm/mailbox.h"
#include "worker/host/worker_process.h"
#include "worker/queue/attempt_end.h"
#include "worker/queue/progress.h"

namespace hotgrid::slurm {
namespace {

using Clock = std::chrono::steady_clock;
using Ended = proto::AttemptEnded;

// The controller and the shared disk serve the whole cluster, so polling slows down while nothing
// happens.
constexpr Duration kMinPollInterval(250);
constexpr Duration kMaxMailboxInterval = std::chrono::seconds(5);
constexpr Duration kMaxControllerInterval = std::chrono::seconds(30);

class Submitter {
 public:
  Submitter(const fs::path& state, const SystemFiles& system, const AttemptContext& context)
      : system_(system),
        context_(context),
        name_(fmt::format("hotgrid-{}-{}", context.job.id(), context.attempt)),
        mailbox_(state / "allocations" / name_),
        relayed_(context.progress.relayed()),
        runs_left_(context.job.repeats_size()) {}

  Ended Run() {
    // The first event opens the attempt, so the next worker will look for its allocation.
    if (!context_.progress.attempt_is_open()) EnterPending("");
    Ended ended;
    try {
      ended = DecideEnd(EnsureSubmitted() ? Monitor() : std::nullopt);
    } catch (const std::runtime_error&) {
      ended = AttemptEndFromException();
      has_failed_ = true;
      for (auto state = PollController(); state && !state->IsOver(); state = PollController()) {
        SleepBeforePoll();
      }
      // The allocation may have finished more repeats before it was cancelled.
      if (!TryToRelay()) return ended;
    }
    std::error_code ignored;
    fs::remove_all(mailbox_.folder(), ignored);
    return ended;
  }

 private:
  // Returns false if no allocation was submitted and none is needed any more.
  bool EnsureSubmitted() {
    // An sbatch that got no answer may still have created an allocation.
    while (!mailbox_.WasSubmitted() && !PollController()) {
      if (IsComplete() || context_.withdrawal.stop_requested()) return false;
      try {
        Submit();
      } catch (const Unavailable& unavailable) {
        ReportPendingReason(fmt::format("Slurm takes no job now: {}", unavailable.what()));
        SleepBeforePoll();
      }
    }
    return true;
  }

  void Submit() const {
    mailbox_.Prepare(context_.job, relayed_);
    slurm::Submit(name_, context_.job, mailbox_.folder(),
                  "exec " + ShellWords({OwnExecutable(), "--allocation", mailbox_.folder(),
                                        "--system-root", system_.root()}),
                  context_.shutdown);
    mailbox_.MarkSubmitted();
  }

  // Returns the allocation's last state, if Slurm still knows it.
  std::optional<AllocationState> Monitor() {
    while (true) {
      // Read the state first, so that nothing posted before the end is missed.
      std::optional<AllocationState> state = PollController();
      RelayWithRetries();
      if (!state) return StateInOutput(mailbox_.Output());
      if (state->IsOver()) return state;
      if (state->name == "PENDING") ExplainPending(*state);
      if (state->IsSuspended()) ExplainSuspension();
      const auto next_poll = Clock::now() + PollInterval(kMaxControllerInterval);
      const bool was_ending = IsEnding();
      do {
        SleepBeforePoll(kMaxMailboxInterval);
        RelayWithRetries();
      } while (Clock::now() < next_poll && IsEnding() == was_ending);
      if (IsEnding() != was_ending) last_change_ = Clock::now();
    }
  }

  // Retries until the controller answers. Cancels the allocation after a failure or a withdrawal.
  std::optional<AllocationState> PollController() const {
    while (true) {
      try {
        std::optional<AllocationState> state = QueryState(name_, context_.shutdown);
        if (state && !state->IsOver() && (has_failed_ || context_.withdrawal.stop_requested())) {
          Cancel(name_, context_.shutdown);
        }
        return state;
      } catch (const Error& error) {
        spdlog::warn("{}; trying again", error.what());
        SleepBeforePoll();
      }
    }
  }

  bool IsEnding() const { return posted_end_ || context_.withdrawal.stop_requested(); }
  bool IsComplete() const {
    return HasAllResults(context_.job, context_.job.repeats_size() - runs_left_);
  }

  Duration PollInterval(Duration max_interval) const {
    const auto idle_time = duration_cast<Duration>(Clock::now() - last_change_);
    return std::clamp(idle_time / 10, kMinPollInterval, max_interval);
  }

  // A new withdrawal ends the sleep early.
  void SleepBeforePoll(Duration max_interval = kMaxControllerInterval) const {
    try {
      Sleep(PollInterval(max_interval),
            context_.withdrawal.stop_requested() ? context_.shutdown : context_.stop);
    } catch (const Interrupted&) {
      if (context_.shutdown.stop_requested()) throw;
    }
  }

  void ExplainPending(const AllocationState& state) {
    // Without EnforcePartLimits or DenyOnLimit, Slurm accepts such a job and never starts it.
    if (const std::string why = WhyOverLimit(state.reason); !why.empty()) {
      throw InputError("{} (Slurm's job {} would wait for ever: {})", why, state.id, state.reason);
    }
    if (state.reason == "None") return;
    ReportPendingReason(fmt::format("Slurm's job {} waits: {}", state.id, state.reason));
  }

  void ExplainSuspension() {
    if (std::exchange(was_suspended_, true)) return;
    proto::Event event;
    event.set_warning(
        "Slurm suspended an allocation, as it does for a job of higher priority; it goes on when "
        "Slurm resumes it, and then measures the interrupted repeat again");
    context_.reporter.Record(std::move(event), {});
  }

  void ReportPendingReason(const std::string& why) {
    if (std::exchange(pending_reason_, why) != why) {
      EnterPending(fmt::format("[hotgrid] {}\n", why));
    }
  }

  void EnterPending(const std::string& log) const {
    proto::Event event;
    event.mutable_phase()->set_name("pending");
    event.mutable_phase()->set_log(log);
    context_.reporter.Record(std::move(event), {});
  }

  // A shared disk can fail for a moment, and giving up would lose the results in the mailbox.
  void RelayWithRetries() {
    constexpr int kMaxTries = 20;
    for (int tries = 1;; ++tries) {
      try {
        return RelayPostedEvents();
      } catch (const std::runtime_error& error) {
        if (tries == kMaxTries) throw;
        spdlog::warn("{}; trying again", Explain(error));
        SleepBeforePoll();
      }
    }
  }

  bool TryToRelay() {
    try {
      RelayPostedEvents();
      return true;
    } catch (const std::runtime_error& error) {
      spdlog::warn("{}; {} is kept, since it may hold results", Explain(error),
                   mailbox_.folder().native());
      return false;
    }
  }

  // The spool keeps each event's number, so the next worker continues from there.
  void RelayPostedEvents() {
    while (const std::optional<proto::Event> event = mailbox_.Read(relayed_ + 1)) {
      if (event->has_ended()) {
        posted_end_ = event->ended();
        return;
      }
      last_change_ = Clock::now();
      context_.reporter.Record(*event, mailbox_.RecordingsOf(*event));
      ++relayed_;
      if (IsResult(*event)) --runs_left_;
      mailbox_.Discard(*event);
    }
  }

  Ended DecideEnd(const std::optional<AllocationState>& state) const {
    // Slurm signals an allocation's processes one by one, which can cause a posted failure.
    const bool was_killed = state && state->WasKilled();
    if (posted_end_ && posted_end_->outcome() != Ended::OUTCOME_INTERRUPTED && !was_killed) {
      return *posted_end_;
    }
    Ended ended = IsComplete() ? AttemptEnd(Ended::OUTCOME_DONE, "", true)
                  : context_.withdrawal.stop_requested()
                      ? AttemptEnd(Ended::OUTCOME_INTERRUPTED, "", false)
                      : EndOfUnfinishedAttempt(state);
    if (posted_end_) ended.set_log(posted_end_->log() + mailbox_.Output());
    return ended;
  }

  Ended EndOfUnfinishedAttempt(const std::optional<AllocationState>& state) const {
    // A worker removed it, and died before it had recorded the end.
    if (!fs::exists(mailbox_.folder())) {
      return AttemptEnd(Ended::OUTCOME_INTERRUPTED, "the worker died as the allocation ended",
                        false);
    }
    const std::string name = state ? state->name : "";
    // Progress does not count as a failure, so a job may take longer than one allocation.
    const bool made_progress = runs_left_ < mailbox_.Job().repeats_size();
    const bool is_interruption = name == "PREEMPTED" || (made_progress && name != "CANCELLED");
    return AttemptEnd(is_interruption ? Ended::OUTCOME_INTERRUPTED : Ended::OUTCOME_FAILED,
                      fmt::format("{} {}", state ? "Slurm's job " + state->id : "the allocation",
                                  DescribeEnd(name, made_progress)),
                      false);
  }

  std::string DescribeEnd(const std::string& state, bool made_progress) const {
    if (state == "PREEMPTED") return "was pre-empted";
    if (state == "CANCELLED") return "was cancelled";
    if (state == "NODE_FAIL") return "lost its node";
    if (state == "BOOT_FAIL") return "got a node that did not boot";
    if (state == "DEADLINE") return "could not meet its --deadline";
    if (state == "TIMEOUT") {
      return made_progress ? "timed out" : "timed out before a repeat was done; raise `slurm.time`";
    }
    std::string text = state.empty() ? "ended early" : "ended early as " + state;
    const std::string output(Trim(mailbox_.Output()));
    if (!output.empty()) return fmt::format("{}: {}", text, Lines(output).back());
    if (mailbox_.WasClaimed()) return text;
    return fmt::format("{}, and never started; do the nodes share {}?", text,
                       mailbox_.folder().parent_path().native());
  }

  const SystemFiles& system_;
  const AttemptContext& context_;
  std::string name_;
  Mailbox mailbox_;
  uint32_t relayed_;
  int runs_left_;
  bool has_failed_ = false;
  bool was_suspended_ = false;
  std::string pending_reason_;
  std::optional<Ended> posted_end_;
  Clock::time_point last_change_ = Clock::now();
};

}  // namespace

std::optional<Ended> RunAttempt(const fs::path& state, const SystemFiles& system,
                                const AttemptContext& context) {
  try {
    return Submitter(state, system, context).Run();
  } catch (const Interrupted&) {
    return std::nullopt;
  }
}

}  // namespace hotgrid::slurm
