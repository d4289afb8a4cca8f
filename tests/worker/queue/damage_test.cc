#include "common/digest.h"
#include "tests/support/environment.h"
#include "tests/support/events.h"
#include "tests/support/memory_disk.h"
#include "worker/queue/spool.h"

// A spool whose files are cut short, changed or deleted.

namespace hotgrid {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Job "a" has measured repeats 1 to 3 of 4, and has delivered the first. Job "b" of another cell
// waits.
class DamagedSpool : public ::testing::Test {
 protected:
  static constexpr char kArchive[] = "the source";

  DamagedSpool() { Prepare(); }

  void Prepare() {
    disk.Remove("/state");
    Restart();
    disk.Write(ArchivePath(), kArchive);
    proto::Job job;
    job.set_id("a");
    job.set_store("5");
    job.set_cell_key(1);
    job.set_archive(DigestOf(kArchive));
    for (const uint32_t number : {1, 2, 3, 4}) job.add_repeats(number);
    spool->Add(job);
    job.set_id("b");
    job.set_cell_key(2);
    job.clear_archive();
    spool->Add(job);
    Record(testing::PhaseEvent("profile"));
    for (const uint32_t number : {1, 2, 3}) Record(testing::RepeatEvent(number));
    Take();
    Take();
  }

  void Restart() { spool.emplace("/state", disk); }
  fs::path ArchivePath() const { return spool->ArchivesFolder() / DigestOf(kArchive); }
  static fs::path FileOfA(const std::string& name) { return "/state/jobs/000000000001/" + name; }

  void Record(proto::Event event) {
    event.set_job("a");
    event.set_attempt(1);
    spool->Record(event);
  }

  proto::Event Take() {
    proto::Event event = spool->OldestEvent();
    spool->Acknowledge({event.job(), event.sequence()});
    return event;
  }

  std::vector<uint32_t> TakeRepeats() {
    std::vector<uint32_t> numbers;
    while (spool->HasEvents()) {
      if (const proto::Event event = Take(); event.has_repeat())
        numbers.push_back(event.repeat().number());
    }
    return numbers;
  }

  // Nothing means that the file is deleted.
  void ExpectRecovery(const fs::path& file, const std::optional<std::string>& content) {
    SCOPED_TRACE(file.native() + " of size " + std::to_string(content.value_or("").size()));
    Prepare();
    content ? disk.Write(file, *content) : disk.Remove(file);
    Restart();
    std::vector<uint32_t> sound;
    if (file != FileOfA("0000000003.event")) sound.push_back(2);
    if (file != FileOfA("0000000004.event")) sound.push_back(3);
    EXPECT_EQ(TakeRepeats(), sound);
    EXPECT_THAT(spool->damage().Take(), ElementsAre(HasSubstr(file.native())));
    if (const Spool::QueuedJob* job = spool->Find("a")) {
      EXPECT_THAT(spool->RemainingWork(*job).repeats(), ElementsAre(4));
      EXPECT_TRUE(spool->RemainingWork(*job).pins().has_setup());
    }
    EXPECT_TRUE(spool->open_jobs().contains(2));
  }

  testing::MemoryDisk disk;
  std::optional<Spool> spool;
};

TEST_F(DamagedSpool, AnyFileCutOrChangedIsNamedAndCostsNoOtherRepeat) {
  size_t files = 0;
  for (const std::string& file : disk.Files()) {
    if (file == "/state/jobs/000000000002/job") continue;
    ++files;
    Prepare();
    const std::string whole = *disk.Read(file);
    for (size_t at = 0; at < whole.size(); at += 1 + whole.size() / 20) {
      ExpectRecovery(file, whole.substr(0, whole.size() - 1 - at));
      std::string changed = whole;
      changed[at] ^= 1;
      ExpectRecovery(file, changed);
    }
    ExpectRecovery(file, "");
  }
  // The job, its copy, its progress, two events, the pins and the archive.
  EXPECT_EQ(files, 7U);
}

TEST_F(DamagedSpool, ADeletedFileIsNamedToo) {
  for (const char* name : {"job", "progress"}) ExpectRecovery(FileOfA(name), std::nullopt);
  ExpectRecovery(ArchivePath(), std::nullopt);
}

TEST_F(DamagedSpool, AJobThatHasNotStartedIsDropped) {
  disk.Write("/state/jobs/000000000002/job", "");
  disk.Write("/state/jobs/notes.txt", "not ours");
  Restart();
  EXPECT_EQ(spool->Find("b"), nullptr);
  EXPECT_THAT(spool->damage().Take(), ElementsAre(HasSubstr("000000000002/job is damaged")));
  EXPECT_THAT(TakeRepeats(), ElementsAre(2, 3));
}

TEST_F(DamagedSpool, AnAbandonedJobStillEndsAfterAnotherCrash) {
  disk.Write(FileOfA("progress"), "");
  Restart();
  Take();
  Restart();
  EXPECT_EQ(Take().repeat().number(), 3U);
  EXPECT_TRUE(Take().ended().job_over());
  EXPECT_EQ(spool->Find("a"), nullptr);
}

TEST_F(DamagedSpool, EventsThatAreDamagedWhileItRunsBlockNothing) {
  proto::Event tests;
  tests.mutable_tests_fixed()->add_tests();
  Record(tests);
  Record(testing::RepeatEvent(4));
  Record(testing::EndEvent(proto::AttemptEnded::OUTCOME_DONE, true));
  disk.Write(FileOfA("0000000005.event"), "");
  disk.Remove(FileOfA("0000000007.event"));
  Take();
  Take();
  EXPECT_EQ(Take().tests_fixed().tests_size(), 1);
  EXPECT_EQ(Take().repeat().number(), 4U);
  EXPECT_TRUE(Take().ended().job_over());
  EXPECT_THAT(spool->damage().Take(), ElementsAre(HasSubstr("5.event"), HasSubstr("7.event")));
}

TEST_F(DamagedSpool, AFailureFromADamagedArchiveIsNotTheCellsFault) {
  TakeRepeats();
  disk.Write(ArchivePath(), "the sauce");
  Record(testing::EndEvent(proto::AttemptEnded::OUTCOME_FAILED, false));
  EXPECT_FALSE(disk.Exists(ArchivePath()));
  const proto::AttemptEnded ended = Take().ended();
  EXPECT_EQ(ended.outcome(), proto::AttemptEnded::OUTCOME_INTERRUPTED);
  EXPECT_TRUE(ended.job_over());
}

TEST_F(DamagedSpool, ARepeatCountsWithoutItsDamagedRecording) {
  TakeRepeats();
  const fs::path recording = Spool::RecordingPath(*spool->Find("a"), 4, 0);
  disk.Write(recording, "samples");
  proto::Event event = testing::RepeatEvent(4);
  event.mutable_repeat()->add_recordings("a.jfr");
  Record(event);
  EXPECT_THAT(spool->OldestEvent().repeat().recordings(), ElementsAre("a.jfr"));
  disk.Write(recording, "sample");
  EXPECT_THAT(spool->OldestEvent().repeat().recordings(), IsEmpty());
  EXPECT_THAT(spool->damage().Take(), Contains(HasSubstr("repeat-4")));
  EXPECT_THAT(TakeRepeats(), ElementsAre(4));
}

}  // namespace
}  // namespace hotgrid
