#include "worker/queue/spool.h"

#include "common/job_kind.h"
#include "common/profile/codec.h"
#include "tests/support/events.h"
#include "tests/support/java_program.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;
using ::testing::ElementsAre;
using testing::EndEvent;
using ::testing::IsEmpty;
using testing::RepeatEvent;

class SpoolTest : public ::testing::Test {
 protected:
  static proto::Job Job(const std::string& id, int64_t cell, const std::vector<uint32_t>& repeats) {
    proto::Job job;
    job.set_id(id);
    job.set_store("5");
    job.set_cell_key(cell);
    job.mutable_repeats()->Add(repeats.begin(), repeats.end());
    return job;
  }

  void Crash() { spool.emplace(folder.path()); }

  void Record(const std::string& job, proto::Event event) {
    const proto::Progress& progress = spool->Find(job)->progress;
    event.set_job(job);
    event.set_attempt(progress.attempts() + (progress.attempt_is_open() ? 0 : 1));
    spool->Record(event);
  }

  proto::Event Take() {
    proto::Event event = spool->OldestEvent();
    spool->Acknowledge({event.job(), event.sequence()});
    return event;
  }

  TemporaryFolder folder;
  std::optional<Spool> spool{folder.path()};
};

TEST_F(SpoolTest, ACrashKeepsRepeatsWhetherTheyWereTakenOrNot) {
  spool->Add(Job("a", 1, {4, 5, 6}));
  Record("a", RepeatEvent(4));
  Take();
  Record("a", RepeatEvent(5));
  Crash();
  EXPECT_THAT(spool->RemainingWork(*spool->Find("a")).repeats(), ElementsAre(6));
  EXPECT_EQ(Take().repeat().number(), 5U);
  EXPECT_FALSE(spool->HasEvents());
}

TEST_F(SpoolTest, AJobsEndIsDeliveredLastThoughItWasAcknowledgedEarly) {
  spool->Add(Job("a", 1, {1}));
  Record("a", RepeatEvent(1));
  Record("a", EndEvent(Ended::OUTCOME_DONE, true));
  spool->Acknowledge({"a", 2});
  EXPECT_TRUE(Take().has_repeat());
  ASSERT_TRUE(spool->HasEvents());
  EXPECT_TRUE(Take().ended().job_over());
  EXPECT_EQ(spool->Find("a"), nullptr);
}

TEST_F(SpoolTest, ALateCopyOfAFinishedJobIsNotRunAgain) {
  spool->Add(Job("a", 1, {1}));
  Record("a", EndEvent(Ended::OUTCOME_DONE, true));
  Take();
  Crash();
  EXPECT_TRUE(spool->Add(Job("a", 1, {1})));
  EXPECT_THAT(spool->jobs().size(), 0);
  EXPECT_EQ(spool->Owner(), std::nullopt);
}

TEST_F(SpoolTest, AJobWaitsForItsArchive) {
  proto::Job job = Job("a", 1, {1});
  job.set_archive("ab12");
  EXPECT_FALSE(spool->Add(job));
  WriteFile(spool->ArchivesFolder() / "ab12", "");
  EXPECT_TRUE(spool->Add(job));
  Record("a", EndEvent(Ended::OUTCOME_WITHDRAWN, true));
  Take();
  EXPECT_THAT(ListFolder(spool->ArchivesFolder()), IsEmpty());
}

TEST_F(SpoolTest, AnIdCannotNameAFileElsewhere) {
  EXPECT_THAT(testing::ErrorOf([&] { spool->Add(Job("../a", 1, {1})); }),
              ::testing::HasSubstr("hexadecimal"));
}

TEST_F(SpoolTest, ACellsFirstRepeatPinsTheJobsQueuedBehindIt) {
  spool->Add(Job("a", 1, {1}));
  spool->Add(Job("b", 1, {2}));
  spool->Add(Job("c", 2, {1}));
  Record("a", RepeatEvent(1));
  Take();
  Crash();
  EXPECT_EQ(spool->RemainingWork(*spool->Find("b")).pins().setup().jdk().build(), "17.0.1");
  EXPECT_FALSE(spool->RemainingWork(*spool->Find("c")).pins().has_setup());
}

TEST_F(SpoolTest, ARepeatAddsItsJvmSettingsToAPinnedSetupThatHasNone) {
  for (proto::Job job : {Job("a", 1, {2}), Job("b", 1, {3})}) {
    *job.mutable_pins()->mutable_setup() = RepeatEvent(1).repeat().setup();
    spool->Add(job);
  }
  proto::Event event = RepeatEvent(2);
  event.mutable_repeat()->mutable_setup()->add_jvm_settings()->set_name("-Xint");
  Record("a", event);
  Take();
  Crash();
  EXPECT_EQ(spool->RemainingWork(*spool->Find("b")).pins().setup().jvm_settings_size(), 1);
}

TEST_F(SpoolTest, APilotPinsNothing) {
  proto::Job pilot = Job("a", 1, {1});
  SetKind(pilot, JobKind::kPilot);
  spool->Add(pilot);
  spool->Add(Job("b", 1, {1}));
  Record("a", RepeatEvent(1));
  EXPECT_FALSE(spool->RemainingWork(*spool->Find("b")).pins().has_setup());
}

TEST_F(SpoolTest, JobsSavedByTheFirstReleaseKeepTheirKinds) {
  // Fields 1 (id), 2 (store), 5 (repeats) and 15, which was the bool is_pilot.
  WriteFile(folder.path() / "jobs/000000000001/job", "\n\001a\022\0015*\001\001");
  WriteFile(folder.path() / "jobs/000000000002/job", "\n\001b\022\0015*\001\001x\001");
  WriteFile(folder.path() / "jobs/000000000003/job", "\n\001c\022\0015");
  Crash();
  ASSERT_EQ(spool->jobs().size(), 3U);
  EXPECT_EQ(KindOf(spool->Find("a")->job), JobKind::kMeasure);
  EXPECT_EQ(KindOf(spool->Find("b")->job), JobKind::kPilot);
  EXPECT_TRUE(spool->Find("c")->job.repeats().empty());
}

// tests/fixtures/queues/make adds the fixture of a new format. Never change an older one.
TEST_F(SpoolTest, AQueueOfEachReleaseDeliversItsFinishedRepeats) {
  for (const char* name : {"format-1.tar.gz", "format-2.tar.gz"}) {
    testing::OutputOf(
        {{"tar", "-xf", testing::SourcePath("tests/fixtures/queues") / name}, folder.path()});
    Crash();
    std::vector<uint32_t> repeats;
    proto::Event event;
    while (spool->HasEvents()) {
      event = Take();
      if (!event.has_repeat()) continue;
      repeats.push_back(event.repeat().number());
      EXPECT_THAT(DecodeProfile(event.repeat().profile()).methods,
                  ::testing::Contains(::testing::Field(&Method::label, "Main.main(String[])")));
    }
    EXPECT_THAT(repeats, ::testing::ElementsAre(1, 2)) << name;
    EXPECT_EQ(event.ended().outcome(), proto::AttemptEnded::OUTCOME_DONE) << name;
    EXPECT_TRUE(spool->jobs().empty()) << name;
  }
}

TEST_F(SpoolTest, AJobOfAnUnknownKindIsRefused) {
  proto::Job job = Job("a", 1, {1});
  job.set_kind(static_cast<proto::Job::Kind>(99));
  EXPECT_THAT(testing::ErrorOf([&] { spool->Add(job); }), ::testing::HasSubstr("kind 99"));
  EXPECT_EQ(spool->Find("a"), nullptr);
}

TEST_F(SpoolTest, ALanesFirstRepeatPinsItsNode) {
  for (const auto& [id, lane] : {std::pair{"a", "1"}, {"b", "1"}, {"c", "2"}}) {
    proto::Job job = Job(id, *id, {1});
    job.set_lane(lane);
    spool->Add(job);
  }
  proto::Event repeat = RepeatEvent(1);
  repeat.mutable_repeat()->mutable_setup()->mutable_machine()->set_node("n2");
  Record("a", repeat);
  Record("a", EndEvent(Ended::OUTCOME_DONE, true));
  while (spool->HasEvents()) Take();
  Crash();
  EXPECT_EQ(spool->RemainingWork(*spool->Find("b")).pins().node(), "n2");
  EXPECT_EQ(spool->RemainingWork(*spool->Find("c")).pins().node(), "");
}

}  // namespace
}  // namespace hotgrid
