// What users do to a store's file: copy, move, restore and delete it, and use it from other hosts.

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "coordinator/store/identity.h"
#include "coordinator/store/jobs.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/writer_lock.h"
#include "tests/support/environment.h"
#include "tests/support/query.h"

namespace {
bool disks_seem_to_be_nfs = false;
}  // namespace

// Takes the place of the C library's function in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int statfs(const char* path, struct statfs* system) noexcept {
  const auto result = static_cast<int>(syscall(SYS_statfs, path, system));
  if (disks_seem_to_be_nfs) system->f_type = NFS_SUPER_MAGIC;
  return result;
}

namespace hotgrid {
namespace {

using ::testing::AllOf;

using testing::ErrorOf;
using ::testing::HasSubstr;

class StoreFile : public ::testing::Test {
 protected:
  ~StoreFile() override { disks_seem_to_be_nfs = false; }

  static void AddCell(Store& store, const std::string& project) {
    store.Transaction([&] { ImportedCell(store, project + "/jfr/17/cpu"); });
  }

  static size_t CellsIn(const fs::path& file) {
    return CurrentCells(Store::OpenToRead(file)).size();
  }

  // Returns the store's id.
  std::string LeaveOpenJob() const {
    Store store = Store::OpenToWrite(path);
    AddRun(store, "matrix");
    PlanCells(store, {{"shop/jfr/17/cpu", {}, {}, 1}});
    AddJob(store, {{GetCurrentCell(store, "shop/jfr/17/cpu").key}, {1}, "a", "", "f00d"}, true);
    return store.id();
  }

  // Adds a cell that a reader keeps in the log, and leaves the files as a killed run would.
  void KillWithLog(const std::function<void()>& before_last_changes = [] {}) const {
    std::string file;
    std::string logged;
    {
      Store store = Store::OpenToWrite(path);
      before_last_changes();
      AddCell(store, "in_file");
      const Store reader = Store::OpenToRead(path);
      AddCell(store, "in_log");
      file = ReadFile(path);
      logged = ReadFile(log);
    }
    WriteFile(path, file);
    WriteFile(log, logged);
  }

  // Makes the lock's file what a run on another host writes there.
  void LockFromAnotherHost() const {
    WriteFile(lock, fmt::format("{} 7 1 login2.example\n", InodeOf(lock).value()));
  }

  TemporaryFolder folder;
  fs::path path = folder.path() / "a.db";
  fs::path other = folder.path() / "b.db";
  fs::path log = folder.path() / "a.db-wal";
  fs::path lock = WriterLock::PathFor(path);
};

TEST_F(StoreFile, ACopyGetsItsOwnIdAndLeavesTheJobsToTheOriginal) {
  const std::string id = LeaveOpenJob();
  fs::copy(path, other);
  EXPECT_NE(Store::OpenToRead(other).id(), id);
  const std::string copys_id = Store::OpenToWrite(other).id();
  EXPECT_NE(copys_id, id);
  EXPECT_EQ(Store::OpenToWrite(other).id(), copys_id);
  EXPECT_TRUE(IsInheritedJob(Store::OpenToRead(other), "f00d"));
  EXPECT_EQ(Store::OpenToWrite(path).id(), id);
  EXPECT_FALSE(IsInheritedJob(Store::OpenToRead(path), "f00d"));
}

TEST_F(StoreFile, ACopyThatTakesTheOriginalsNameIsStillACopy) {
  const std::string id = LeaveOpenJob();
  fs::rename(path, other);
  fs::copy(other, path);
  EXPECT_NE(Store::OpenToWrite(path).id(), id);
  EXPECT_EQ(Store::OpenToWrite(other).id(), id);
}

TEST_F(StoreFile, ACopyOfAFolderThatTakesItsNameIsStillACopy) {
  const std::string id = LeaveOpenJob();
  const TemporaryFolder top;
  const auto in = [&](const char* name) { return top.path() / name / "results/a.db"; };
  fs::create_directories(in("study").parent_path());
  fs::rename(path, in("study"));
  ASSERT_EQ(Store::OpenToWrite(in("study")).id(), id);

  fs::rename(top.path() / "study", top.path() / "old");
  fs::copy(top.path() / "old", top.path() / "study", fs::copy_options::recursive);
  EXPECT_NE(Store::OpenToWrite(in("study")).id(), id);
  EXPECT_EQ(Store::OpenToWrite(in("old")).id(), id);
}

TEST_F(StoreFile, AFileFromAnotherHostIsACopyThoughItsOriginalIsOutOfSight) {
  const std::string id = LeaveOpenJob();
  testing::Alter(path, "UPDATE experiment SET host = 'laptop.example'");
  EXPECT_EQ(Store::OpenToRead(path).id(), id) << "two login nodes share one file";
  fs::copy(path, other);
  fs::remove(path);
  EXPECT_NE(Store::OpenToWrite(other).id(), id);
}

TEST_F(StoreFile, AMovedStoreKeepsItsJobsAndItsWorkersState) {
  const std::string id = LeaveOpenJob();
  WriteFile(Store::OpenToRead(path).WorkerFolder() / "result", "finished");
  fs::rename(path, other);
  EXPECT_EQ(Store::OpenToWrite(other).id(), id);

  const TemporaryFolder another_disk("/dev/shm");
  fs::copy(other, another_disk.path() / "c.db");
  fs::remove(other);
  EXPECT_THAT(testing::ErrorOf([&] { Store::OpenToWrite(another_disk.path() / "c.db"); }),
              ::testing::HasSubstr("was moved without its worker's state"));
  fs::copy(other.native() + ".run", another_disk.path() / "c.db.run",
           fs::copy_options::recursive | fs::copy_options::skip_existing);
  fs::remove_all(other.native() + ".run");
  const Store moved = Store::OpenToWrite(another_disk.path() / "c.db");
  EXPECT_EQ(moved.id(), id);
  EXPECT_EQ(ReadFile(moved.WorkerFolder() / "result"), "finished");
}

TEST_F(StoreFile, ACopyIsKnownEvenIfItsOriginalHasMovedOutOfSight) {
  const std::string id = LeaveOpenJob();
  const TemporaryFolder trial;
  const TemporaryFolder elsewhere;
  fs::copy(path, trial.path() / "a.db");
  fs::rename(path, elsewhere.path() / "a.db");
  EXPECT_NE(Store::OpenToWrite(trial.path() / "a.db").id(), id);
  EXPECT_EQ(Store::OpenToWrite(elsewhere.path() / "a.db").id(), id);
}

TEST_F(StoreFile, AnUnfinishedRollbackJournalIsNotTakenForAnotherVersions) {
  const fs::path killed = path.native() + ".killed";
  {
    Store store = Store::OpenToWrite(path);
    const Store reader = Store::OpenToRead(path);
    // The reader keeps this commit in the log.
    store.Transaction([&] { PinCommit(store, {"p", "main", "url"}, "abc"); });
    for (const char* suffix : {"", "-wal"})
      fs::copy(path.native() + suffix, killed.native() + suffix);
  }
  WriteFile(killed.native() + "-journal", std::string(512, '\0'));
  EXPECT_EQ(PinnedCommit(Store::OpenToRead(killed), {"p", "main", "url"}), "abc");
}

TEST_F(StoreFile, AStoreOfRelease1KeepsItsIdForItsOpenJobs) {
  WriteFile(path, ReadFile(testing::SourcePath("tests/fixtures/stores/format-1.db")));
  testing::Query(path, "UPDATE job SET is_over = 0 WHERE id = 1");
  const std::string id = testing::Query(path, "SELECT id FROM experiment").at(0);
  const Store store = Store::OpenToWrite(path);
  EXPECT_EQ(store.id(), id);
  EXPECT_FALSE(IsInheritedJob(store, OpenJobs(store).at(0).id));
}

TEST_F(StoreFile, TheFileAloneIsWholeDuringARun) {
  Store store = Store::OpenToWrite(path);
  AddCell(store, "shop");
  fs::copy(path, other);
  EXPECT_EQ(CellsIn(other), 1U);
}

TEST_F(StoreFile, TheLogOfAKilledRunCounts) {
  KillWithLog();
  EXPECT_EQ(CellsIn(path), 2U);
  EXPECT_EQ(CurrentCells(Store::OpenToWrite(path)).size(), 2U);
}

TEST_F(StoreFile, ABackupIsNeverMixedWithALaterLog) {
  Store::OpenToWrite(path);
  const std::string at_rest = ReadFile(path);
  std::string during_run;
  KillWithLog([&] { during_run = ReadFile(path); });
  const std::string logged = ReadFile(log);
  for (const std::string& backup : {at_rest, during_run}) {
    WriteFile(path, backup);
    WriteFile(log, logged);
    const auto names_log = HasSubstr("remove " + log.native());
    EXPECT_THAT(ErrorOf([&] { Store::OpenToRead(path); }), names_log);
    EXPECT_THAT(ErrorOf([&] { Store::OpenToWrite(path); }), names_log);
    EXPECT_TRUE(ReadFile(path) == backup && ReadFile(log) == logged);
    fs::remove(log);
    EXPECT_EQ(CellsIn(path), 0U);
  }
}

TEST_F(StoreFile, ANewStoreIgnoresTheLogOfADeletedOne) {
  KillWithLog();
  fs::remove(path);
  EXPECT_EQ(CurrentCells(Store::OpenToWrite(path)).size(), 0U);
}

TEST_F(StoreFile, AWriterStopsWhenItsStoreIsDeleted) {
  Store store = Store::OpenToWrite(path);
  const auto says_so = AllOf(HasSubstr(path), HasSubstr("was deleted"));
  EXPECT_THAT(ErrorOf([&] {
                store.Transaction([&] {
                  AddCell(store, "shop");
                  fs::remove(path);
                });
              }),
              says_so);
  EXPECT_THAT(ErrorOf([&] { store.RequireInPlace(); }), says_so);
  const auto read_garbage = [] { throw InputError("the store is damaged"); };
  EXPECT_THAT(ErrorOf([&] { store.ReportingReplacement(read_garbage); }), says_so);
}

TEST_F(StoreFile, AWriterLeavesTheFileThatReplacesItsStoreAlone) {
  Store::OpenToWrite(path);
  const std::string backup = ReadFile(path);
  for (const bool in_place : {true, false}) {
    {
      Store store = Store::OpenToWrite(path);
      AddCell(store, "before");
      if (!in_place) fs::remove(path);
      WriteFile(path, backup);
      EXPECT_THAT(ErrorOf([&] { AddCell(store, "after"); }), HasSubstr("was replaced"));
    }
    EXPECT_TRUE(ReadFile(path) == backup);
    EXPECT_EQ(CellsIn(path), 0U);
  }
}

TEST_F(StoreFile, AReaderThatSeesNoLockChangesNoFileOfALiveRun) {
  KillWithLog();
  LockFromAnotherHost();
  const std::vector<fs::path> files = ListFolder(folder.path());
  const std::string before = ReadFile(path) + ReadFile(log);
  EXPECT_TRUE(Store::OpenToRead(path).IsBeingWritten());
  EXPECT_EQ(CellsIn(path), 2U);
  EXPECT_EQ(ListFolder(folder.path()), files);
  EXPECT_TRUE(ReadFile(path) + ReadFile(log) == before);
}

TEST_F(StoreFile, OnNfsThereIsNoLogAndAReaderHoldsNothingUp) {
  KillWithLog();
  disks_seem_to_be_nfs = true;
  Store store = Store::OpenToWrite(path);
  const Store reader = Store::OpenToRead(path);
  AddCell(store, "shop");
  EXPECT_FALSE(fs::exists(log) || fs::exists(path.native() + "-shm"));
  EXPECT_EQ(CurrentCells(reader).size(), 2U);
  EXPECT_EQ(CellsIn(path), 3U);
}

TEST_F(StoreFile, OnNfsAReaderLeavesAHalfWrittenTransactionToItsWriter) {
  disks_seem_to_be_nfs = true;
  Store store = Store::OpenToWrite(path);
  const uintmax_t size = fs::file_size(path);
  store.Transaction([&] {
    AddCell(store, "shop");
    // More than SQLite's cache holds.
    AddRun(store, std::string(4 << 20, 'x'));
    ASSERT_GT(fs::file_size(path), size);
    EXPECT_EQ(CellsIn(path), 0U);
  });
  EXPECT_EQ(CellsIn(path), 1U);
}

TEST_F(StoreFile, ARunOnAnotherHostKeepsWritersOutWhileItLives) {
  {
    Store::OpenToWrite(path);
    LockFromAnotherHost();
    const std::jthread heartbeat([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(Duration(50))) {
        utimensat(AT_FDCWD, lock.c_str(), nullptr, 0);
      }
    });
    EXPECT_THAT(ErrorOf([&] { Store::OpenToWrite(path); }),
                AllOf(HasSubstr("another hotgrid is writing"), HasSubstr("login2.example")));
  }
  fs::last_write_time(lock, fs::last_write_time(lock) - std::chrono::hours(1));
  EXPECT_FALSE(Store::OpenToRead(path).IsBeingWritten());
  const Store store = Store::OpenToWrite(path);
  const fs::file_time_type taken = fs::last_write_time(lock);
  EXPECT_TRUE(testing::Eventually([&] { return fs::last_write_time(lock) > taken; }));
}

TEST_F(StoreFile, AWriterStopsWhenAnotherHostHasTakenItsLock) {
  Store store = Store::OpenToWrite(path);
  LockFromAnotherHost();
  EXPECT_THAT(ErrorOf([&] { AddCell(store, "shop"); }), HasSubstr("lost its lock"));
}

TEST_F(StoreFile, ACopyOfALiveRunsFolderIsNotLocked) {
  const Store store = Store::OpenToWrite(path);
  const TemporaryFolder copy;
  fs::copy(folder.path(), copy.path(), fs::copy_options::recursive);
  EXPECT_NE(Store::OpenToWrite(copy.path() / "a.db").id(), store.id());
}

TEST_F(StoreFile, AllItsFilesAreForTheOwnerAlone) {
  const mode_t mask = umask(0);
  WriteFile(other, ReadFile(testing::SourcePath("tests/fixtures/stores/format-1.db")));
  const Store created = Store::OpenToWrite(path);
  const Store migrated = Store::OpenToWrite(other);
  umask(mask);
  ASSERT_TRUE(fs::exists(other.native() + ".format-1"));
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder.path())) {
    EXPECT_EQ(file.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << file;
  }
}

TEST_F(StoreFile, AFailureOfSqliteNamesTheStoreAndWhatToDo) {
  Store store = Store::OpenToWrite(path);
  testing::Query(path, "DROP TABLE worker_note");
  const auto explains =
      AllOf(HasSubstr(path), HasSubstr("worker_note"), HasSubstr("restore a copy"));
  EXPECT_THAT(ErrorOf([&] { SetWorkerNote(store, "a", "away"); }), explains);
  EXPECT_THAT(ErrorOf([&] { AddRun(store, "matrix"); }), explains);
  EXPECT_THAT(ErrorOf([&] { Store::OpenToRead(folder.path()); }),
              AllOf(HasSubstr(folder.path()), HasSubstr("Is a directory")));
}

}  // namespace
}  // namespace hotgrid
