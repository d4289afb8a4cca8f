#include "worker/queue/queue.h"

#include <set>
#include <thread>

#include "tests/support/environment.h"
#include "tests/support/events.h"
#include "tests/support/memory_disk.h"
#include "worker/queue/attempt_end.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A queue with fake attempts.
class QueueTest : public ::testing::Test {
 protected:
  static constexpr const char* kStore = "5";

  QueueTest() { Restart(); }

  void Restart() {
    queue.emplace(
        spool_.emplace("/state", disk),
        [this](const AttemptContext& context) { return run_attempt(context); },
        /*paused=*/false, shutdown.get_token());
  }

  static proto::Job Job(const std::string& id, int64_t cell) {
    proto::Job job;
    job.set_id(id);
    job.set_store(kStore);
    job.set_cell_key(cell);
    job.set_retries(2);
    job.add_repeats(1);
    job.add_repeats(2);
    return job;
  }

  proto::Withdrawal::Result Withdraw(const std::string& job, bool unless_started = false,
                                     const std::string& store = kStore) {
    proto::WithdrawRequest request;
    request.mutable_job()->set_store(store);
    request.mutable_job()->set_job(job);
    request.set_unless_started(unless_started);
    return queue->Withdraw(request);
  }

  proto::ListenResponse Peek() {
    proto::ListenRequest request;
    request.set_store(kStore);
    return queue->Listen(request).value_or(proto::ListenResponse());
  }

  // Runs until no attempt is ready, and takes all events. Returns how each attempt ended.
  std::vector<std::string> RunAll() {
    while (queue->RunOnce()) continue;
    std::vector<std::string> ends;
    for (proto::ListenResponse response = Peek(); response.has_event(); response = Peek()) {
      const proto::Event& event = response.event();
      proto::EventName name;
      name.mutable_job()->set_store(kStore);
      name.mutable_job()->set_job(event.job());
      name.set_sequence(event.sequence());
      queue->Acknowledge(name);
      if (!event.has_ended()) continue;
      ends.push_back(event.job() + " " + Ended::Outcome_Name(event.ended().outcome()).substr(8));
    }
    return ends;
  }

  static Ended Done(const AttemptContext& /*context*/) {
    return AttemptEnd(Ended::OUTCOME_DONE, "", true);
  }

  static AttemptFunction RecordsAndStaysOpen(const proto::Event& event) {
    return [event](const AttemptContext& context) {
      context.reporter.Record(event, {});
      return std::nullopt;
    };
  }

  testing::MemoryDisk disk;
  std::stop_source shutdown;
  AttemptFunction run_attempt = Done;

 private:
  std::optional<Spool> spool_;

 protected:
  std::optional<Queue> queue;
};

TEST_F(QueueTest, RetriesOnlyWhatMayPassAndAFailedJobWithdrawsItsCell) {
  run_attempt = [](const AttemptContext& context) {
    return context.job.id() == "c" ? Done(context)
                                   : AttemptEnd(Ended::OUTCOME_FAILED, "", context.job.id() == "b");
  };
  for (const auto& [id, cell] : {std::pair{"a", 1}, {"b", 2}, {"c", 3}, {"d", 1}}) {
    queue->Submit(Job(id, cell));
  }
  EXPECT_THAT(RunAll(),
              ElementsAre("a FAILED", "a FAILED", "a FAILED", "d WITHDRAWN", "b FAILED", "c DONE"));
}

TEST_F(QueueTest, WithdrawsAWaitingJobAndARunningOneUnlessThatIsToBeKept) {
  run_attempt = [&](const AttemptContext& context) {
    EXPECT_EQ(Withdraw("b", /*unless_started=*/true), proto::Withdrawal::RESULT_ENDING);
    EXPECT_EQ(Withdraw("a", /*unless_started=*/true), proto::Withdrawal::RESULT_KEPT);
    EXPECT_FALSE(context.stop.stop_requested());
    Withdraw("a");
    EXPECT_TRUE(context.stop.stop_requested());
    return AttemptEnd(Ended::OUTCOME_INTERRUPTED, "", false);
  };
  queue->Submit(Job("a", 1));
  queue->Submit(Job("b", 2));
  EXPECT_THAT(RunAll(), ElementsAre("b WITHDRAWN", "a WITHDRAWN"));
}

TEST_F(QueueTest, AJobThatArrivesAfterItsWithdrawalIsNotRun) {
  EXPECT_EQ(Withdraw("a"), proto::Withdrawal::RESULT_NOT_HELD);
  Restart();
  queue->Submit(Job("a", 1));
  EXPECT_FALSE(queue->RunOnce());
}

TEST_F(QueueTest, AJobThatKeepsKillingTheWorkerFailsUnlessItMakesProgress) {
  queue->Submit(Job("a", 1));
  const auto die_after = [&](const proto::Event& event, int times) {
    run_attempt = RecordsAndStaysOpen(event);
    for (int i = 0; i < times; ++i) {
      ASSERT_TRUE(queue->RunOnce());
      Restart();
      queue->RunOnce();
    }
  };
  die_after(testing::PhaseEvent("build"), 5);
  die_after(testing::RepeatEvent(1), 1);
  die_after(testing::PhaseEvent("build"), 5);
  std::vector<std::string> expected(10, "a INTERRUPTED");
  expected.emplace_back("a FAILED");
  EXPECT_EQ(RunAll(), expected);
}

TEST_F(QueueTest, AfterAWorkersDeathOnlyAJobWithAllItsResultsIsDone) {
  queue->Submit(Job("a", 1));
  queue->Submit(Job("b", 2));
  run_attempt = RecordsAndStaysOpen(testing::RepeatEvent(1));
  queue->RunOnce();
  run_attempt = RecordsAndStaysOpen(testing::RepeatEvent(2));
  queue->RunOnce();
  Restart();
  queue->RunOnce();
  run_attempt = RecordsAndStaysOpen(testing::PhaseEvent("build"));
  queue->RunOnce();
  Restart();
  run_attempt = Done;
  EXPECT_THAT(RunAll(), ElementsAre("a DONE", "b INTERRUPTED", "b DONE"));
}

TEST_F(QueueTest, AnAttemptResumesAfterItsReboot) {
  proto::Event reboot = testing::PhaseEvent("reboot");
  reboot.mutable_phase()->set_boot_id("old");
  run_attempt = RecordsAndStaysOpen(reboot);
  queue->Submit(Job("a", 1));
  queue->RunOnce();
  Restart();
  run_attempt = [](const AttemptContext& context) {
    EXPECT_EQ(context.attempt, 1U);
    EXPECT_EQ(context.progress.reboot().boot_id(), "old");
    return Done(context);
  };
  EXPECT_THAT(RunAll(), ElementsAre("a DONE"));
}

TEST_F(QueueTest, AFullDiskPausesItAndCostsNeitherARepeatNorARetry) {
  std::vector<std::string> pause_reasons;
  disk.on_wait = [&] {
    pause_reasons.push_back(Peek().pause_reason());
    disk.is_full = false;
  };
  run_attempt = [&](const AttemptContext& context) {
    disk.is_full = true;
    if (context.attempt == 1) return AttemptEnd(Ended::OUTCOME_FAILED, "javac cannot write", true);
    context.reporter.Record(testing::RepeatEvent(1), {});
    EXPECT_EQ(context.progress.failures(), 0U);
    return Done(context);
  };
  queue->Submit(Job("a", 1));
  disk.is_full = true;
  EXPECT_THAT(RunAll(), ElementsAre("a INTERRUPTED", "a DONE"));
  EXPECT_THAT(pause_reasons,
              ElementsAre(HasSubstr("nearly full"), HasSubstr("No space"), HasSubstr("No space")));
  EXPECT_EQ(Peek().pause_reason(), "");
}

TEST_F(QueueTest, AFullDiskShowsBeforeAnyJobAndLetsAWaitingOneBeWithdrawn) {
  disk.is_full = true;
  proto::Description description;
  queue->Describe(kStore, description);
  EXPECT_THAT(description.pause_reason(), HasSubstr("nearly full"));

  disk.is_full = false;
  queue->Submit(Job("a", 1));
  disk.is_full = true;
  disk.on_wait = [&] {
    EXPECT_EQ(Withdraw("a", /*unless_started=*/true), proto::Withdrawal::RESULT_ENDING);
    disk.is_full = false;
  };
  EXPECT_THAT(RunAll(), ElementsAre("a WITHDRAWN"));
}

TEST_F(QueueTest, SendsNothingWhileAJvmIsMeasured) {
  run_attempt = [&](const AttemptContext& context) {
    context.reporter.Record(testing::RepeatEvent(1), {});
    context.reporter.SetMeasuring(true);
    EXPECT_FALSE(Peek().has_event());
    EXPECT_FALSE(queue->RunBetweenMeasurements(/*may_block=*/false, [] { ADD_FAILURE(); }));
    context.reporter.SetMeasuring(false);
    EXPECT_TRUE(Peek().event().has_repeat());
    EXPECT_TRUE(queue->RunBetweenMeasurements(/*may_block=*/false, [] {}));
    return Done(context);
  };
  queue->Submit(Job("a", 1));
  // The restart forgets the coordinator, which would be waited for.
  Restart();
  EXPECT_THAT(RunAll(), ElementsAre("a DONE"));
}

TEST_F(QueueTest, SendsTheNameOfASlowTestEvenWhileAJvmIsMeasured) {
  run_attempt = [&](const AttemptContext& context) {
    context.reporter.SetMeasuring(true);
    proto::Event slow;
    slow.mutable_slow_test()->set_name("a.B.hangs");
    context.reporter.Record(slow, {});
    EXPECT_EQ(Peek().event().slow_test().name(), "a.B.hangs");
    context.reporter.SetMeasuring(false);
    return Done(context);
  };
  queue->Submit(Job("a", 1));
  EXPECT_THAT(RunAll(), ElementsAre("a DONE"));
}

TEST_F(QueueTest, SlurmLanesRunInParallelUpToTheirLimit) {
  Mutex mutex;
  std::vector<std::string> started;
  run_attempt = [&](const AttemptContext& context) -> std::optional<Ended> {
    {
      const MutexLock lock(mutex);
      started.push_back(context.job.id());
    }
    testing::Eventually([&] { return context.stop.stop_requested(); });
    if (context.shutdown.stop_requested()) return std::nullopt;
    return Done(context);
  };
  const auto starts = [&](size_t count) {
    testing::Eventually([&] {
      const MutexLock lock(mutex);
      return started.size() >= count;
    });
    const MutexLock lock(mutex);
    return std::set(started.begin(), started.end());
  };
  for (const auto& [id, lane] : {std::pair{"a", "1"}, {"b", "1"}, {"c", "2"}, {"d", "3"}}) {
    proto::Job job = Job(id, *id);
    job.set_lane(lane);
    job.mutable_slurm()->set_max_allocations(2);
    queue->Submit(job);
  }
  const std::jthread working([&] { queue->Run(); });
  EXPECT_THAT(starts(2), ElementsAre("a", "c"));
  Withdraw("c");
  EXPECT_THAT(starts(3), ElementsAre("a", "c", "d"));
  shutdown.request_stop();
}

TEST_F(QueueTest, OnlyTheJobsOwnStoreMayAccessIt) {
  proto::Job job = Job("a", 1);
  job.set_cell("shop");
  queue->Submit(job);
  EXPECT_THAT(testing::ErrorOf([&] { Withdraw("a", false, "6"); }),
              HasSubstr("another coordinator"));
  proto::EventName name;
  name.mutable_job()->set_store("6");
  EXPECT_THAT(testing::ErrorOf([&] { queue->Acknowledge(name); }),
              HasSubstr("another coordinator"));
  proto::Description description;
  queue->Describe("6", description);
  EXPECT_EQ(description.busy_with(), "shop");
  EXPECT_EQ(description.jobs_size(), 0);
}

}  // namespace
}  // namespace hotgrid
