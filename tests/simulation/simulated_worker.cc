#include "tests/simulation/simulated_worker.h"

#include <gtest/gtest.h>
#include "common/job_kind.h"

#include <algorithm>

#include "tests/support/events.h"
#include "worker/queue/attempt_end.h"

namespace hotgrid::simulation {

using Ended = proto::AttemptEnded;

SimulatedWorker::SimulatedWorker(std::string name, bool is_broken, FaultInjector& faults,
                                 Finished& finished)
    : name_(std::move(name)), is_broken_(is_broken), faults_(faults), finished_(finished) {
  disk_.on_step = [this] {
    if (faults_.InjectAtStep("crash in a change to the spool", 120)) throw Crash();
    if (faults_.Inject("spool's disk full", 250)) disk_.is_full = true;
  };
  disk_.on_wait = [this] {
    if (faults_.Inject("crash on a full disk", 6)) throw Crash();
    disk_.is_full = faults_.OneIn(2);
  };
}

void SimulatedWorker::CatchingCrash(const std::function<void()>& action) {
  try {
    action();
  } catch (const Crash&) {
    queue_.reset();
    disk_.CutPower([this] { return faults_.OneIn(2); });
  }
}

void SimulatedWorker::Step() {
  if (disk_.is_full && faults_.OneIn(4)) disk_.is_full = false;
  CatchingCrash([this] {
    if (queue_) {
      if (faults_.Inject("crash between turns", 100)) throw Crash();
      queue_->RunOnce();
    } else {
      queue_.emplace(spool_.emplace("/state", disk_),
                     std::bind_front(&SimulatedWorker::RunAttempt, this),
                     /*paused=*/false, std::stop_token());
    }
  });
}

bool SimulatedWorker::Call(const std::function<void(Queue&)>& call) {
  if (queue_) CatchingCrash([&] { call(*queue_); });
  return queue_.has_value();
}

bool SimulatedWorker::HoldsNothing() {
  const auto is_id = [](const std::string& file) { return file.starts_with("/state/forgotten/"); };
  return queue_ && spool_->jobs().empty() && std::ranges::all_of(disk_.Files(), is_id);
}

std::optional<Ended> SimulatedWorker::RunAttempt(const AttemptContext& context) {
  if (context.stop.stop_requested()) return AttemptEnd(Ended::OUTCOME_INTERRUPTED, "", false);
  if (!context.progress.attempt_is_open() && context.job.recipe().reboot()) {
    proto::Event event = testing::PhaseEvent("reboot");
    event.mutable_phase()->set_boot_id("old");
    context.reporter.Record(event, {});
    throw Crash();
  }
  if (!context.progress.attempt_is_open() || context.progress.has_reboot()) {
    context.reporter.Record(testing::PhaseEvent("profile"), {});
  } else if (context.job.repeats().empty()) {
    return AttemptEnd(Ended::OUTCOME_DONE, "", true);
  } else if (is_broken_ || faults_.Inject("failed attempt", 20)) {
    return AttemptEnd(Ended::OUTCOME_FAILED, "made up", false);
  } else if (KindOf(context.job) == JobKind::kCount) {
    context.reporter.Record(testing::CallsEvent(), {});
  } else {
    Measure(context);
  }
  return std::nullopt;
}

void SimulatedWorker::Measure(const AttemptContext& context) {
  static const proto::Event model = testing::RepeatEvent(0);
  const std::pair key(context.job.cell(), context.job.repeats(0));
  auto& marks = finished_.marks[context.job.store()];
  EXPECT_TRUE(!marks.contains(key) || finished_.discarded.contains(context.job.store()))
      << key.first << " " << key.second << " is measured again";
  const std::string mark = name_ + "-" + std::to_string(++measurements_);
  proto::Event event = model;
  event.mutable_repeat()->set_number(key.second);
  event.mutable_repeat()->set_boot_id(mark);
  event.mutable_repeat()->mutable_setup()->mutable_machine()->set_id(name_);
  context.reporter.Record(std::move(event), {});
  marks[key] = mark;
}

}  // namespace hotgrid::simulation
