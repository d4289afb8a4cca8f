#include "coordinator/store/store.h"

#include <SQLiteCpp/Database.h>

#include "common/digest.h"
#include "common/error.h"
#include "coordinator/store/jobs.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/results.h"
#include "tests/support/environment.h"
#include "tests/support/events.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using testing::ErrorOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::RepeatEvent;

class StoreTest : public ::testing::Test {
 protected:
  static constexpr const char* kCell = "shop/jfr/17/cpu";

  std::vector<std::string> Plan(uint32_t depth, const Attribution& attribution = {}) {
    proto::Recipe recipe;
    recipe.mutable_profiler()->set_depth(depth);
    AddRun(store, "matrix");
    return PlanCells(store, {{kCell, recipe, attribution, 3}});
  }

  std::string NewJob() {
    std::string id = RandomId();
    AddJob(store, {{GetCurrentCell(store, kCell).key}, {1, 2, 3}, "local", "", id}, false);
    return id;
  }

  bool Commit(const std::string& job, uint32_t sequence, proto::Event event) {
    event.set_job(job);
    event.set_sequence(sequence);
    event.set_attempt(1);
    return CommitEvent(store, event);
  }

  std::vector<std::string> Query(const std::string& sql) { return testing::Query(path, sql); }

  TemporaryFolder folder;
  fs::path path = folder.path() / "a.db";
  Store store = Store::OpenToWrite(path);
};

TEST_F(StoreTest, TheViewsAccountForEverySample) {
  Plan(1);
  Commit(NewJob(), 1, RepeatEvent(2));
  EXPECT_THAT(Query("SELECT cell, repeat, job, worker, samples FROM repeats"),
              ElementsAre("shop/jfr/17/cpu|2|1|local|7"));
  EXPECT_THAT(Query("SELECT rank, method, samples, weight FROM hot_methods"),
              ElementsAre("1|shop.B.b()|6|6", "2|shop.A.a()|1|1"));
  EXPECT_THAT(Query("SELECT method, test FROM method_tests"),
              ElementsAre("shop.B.b()|T.t", "shop.A.a()|T.t"));
  EXPECT_THAT(Query("SELECT reason, samples FROM dropped_samples"),
              ElementsAre("no project frame|8"));
  EXPECT_THAT(Query("SELECT jdk_build, matrix FROM provenance"), ElementsAre("17.0.1|matrix"));
  const RepeatKey repeat = ReadRepeats(store, GetCurrentCell(store, kCell).key).at(0).key;
  EXPECT_EQ(ReadProfile(store, repeat), testing::SmallProfile());
}

TEST_F(StoreTest, TheFractionDroppedIsOfAllSamplesOfAllRepeats) {
  Plan(1);
  const CellKey cell = GetCurrentCell(store, kCell).key;
  EXPECT_EQ(FractionDropped(store, cell, "no project frame"), 0);
  const std::string job = NewJob();
  Commit(job, 1, RepeatEvent(1));
  Commit(job, 2, RepeatEvent(2));
  EXPECT_DOUBLE_EQ(FractionDropped(store, cell, "no project frame"), 8.0 / 15);
  EXPECT_EQ(FractionDropped(store, cell, "warm-up"), 0);
}

TEST_F(StoreTest, ARepeatCountsOnceHoweverItArrivesAgain) {
  Plan(1);
  const std::string job = NewJob();
  EXPECT_TRUE(Commit(job, 1, RepeatEvent(1)));
  EXPECT_FALSE(Commit(job, 1, RepeatEvent(1)));
  EXPECT_FALSE(Commit("unknown", 1, RepeatEvent(2)));
  Commit(NewJob(), 1, RepeatEvent(1));
  EXPECT_THAT(Query("SELECT repeat, job FROM repeats"), ElementsAre("1|1"));
  EXPECT_THAT(Query("SELECT sum(samples) FROM hot_methods"), ElementsAre("7"));
}

TEST_F(StoreTest, AnEventThatFailsLeavesNothingAndCanBeSentAgain) {
  Plan(1);
  const std::string job = NewJob();
  Query("CREATE TRIGGER fault BEFORE INSERT ON measurement BEGIN SELECT RAISE(FAIL, 'full'); END");
  EXPECT_THAT(ErrorOf([&] { Commit(job, 1, RepeatEvent(1)); }), HasSubstr("a.db: full"));
  EXPECT_THAT(Query("SELECT * FROM hot_method"), IsEmpty());
  Query("DROP TRIGGER fault");
  EXPECT_TRUE(Commit(job, 1, RepeatEvent(1)));
  EXPECT_THAT(Query("SELECT method FROM hot_methods"), ElementsAre("shop.B.b()", "shop.A.a()"));
}

TEST_F(StoreTest, AChangedRecipeSupersedesAndUndoingItRevives) {
  Plan(1);
  const std::string old_job = NewJob();
  Commit(old_job, 1, RepeatEvent(1));
  EXPECT_THAT(Plan(2), ElementsAre(HasSubstr("its profiler settings changed")));
  Commit(old_job, 2, RepeatEvent(2));
  EXPECT_THAT(Query("SELECT * FROM repeats"), IsEmpty()) << "a late result joined the new version";
  EXPECT_THAT(Plan(1), ElementsAre(HasSubstr("revived 2 repeats")));
  EXPECT_THAT(Query("SELECT repeat FROM repeats"), ElementsAre("1", "2"));
}

TEST_F(StoreTest, ANewAttributionRecomputesTheLists) {
  Plan(1);
  Commit(NewJob(), 1, RepeatEvent(1));
  EXPECT_THAT(Plan(1, {Credit::kLeaf}), ElementsAre(HasSubstr("recomputed 1 list")));
  EXPECT_THAT(Query("SELECT method, samples FROM hot_methods"),
              ElementsAre("java.X.x()|12", "shop.B.b()|2", "shop.A.a()|1"));
  EXPECT_THAT(Query("SELECT * FROM dropped_samples"), IsEmpty());
}

TEST_F(StoreTest, ABadTestStartsTheCellAnewWithoutIt) {
  Plan(1);
  const std::string job = NewJob();
  proto::Event fixed;
  for (const char* method : {"good", "bad"}) {
    proto::Test& test = *fixed.mutable_tests_fixed()->add_tests();
    test.set_class_name("T");
    test.set_method(method);
  }
  Commit(job, 1, fixed);
  Commit(job, 2, RepeatEvent(1));
  proto::Event ended = testing::EndEvent(proto::AttemptEnded::OUTCOME_BAD_TEST, true);
  *ended.mutable_ended()->mutable_bad_test()->mutable_test() = fixed.tests_fixed().tests(1);
  ended.mutable_ended()->mutable_bad_test()->set_reason("hangs");
  Commit(job, 3, ended);

  Plan(1);
  const StoredCell cell = GetCurrentCell(store, kCell);
  EXPECT_THAT(cell.repeats, IsEmpty());
  EXPECT_THAT(Query("SELECT count(*) FROM repeat"), ElementsAre("1")) << "nothing is deleted";
  EXPECT_THAT(Query("SELECT test, reason FROM left_out_tests"), ElementsAre("T.bad|hangs"));
  EXPECT_EQ(PinsOf(store, cell.key).tests().tests_size(), 1);
  EXPECT_THAT(WarningsOf(store, cell.key), ElementsAre(HasSubstr("T.bad is excluded")));
}

TEST_F(StoreTest, OneWriterAtATimeWhateverThePathsSpelling) {
  fs::create_symlink(path, folder.path() / "link.db");
  EXPECT_THAT(ErrorOf([&] { Store::OpenToWrite(folder.path() / "link.db"); }),
              HasSubstr("another hotgrid is writing"));
  EXPECT_TRUE(Store::OpenToRead(path).IsBeingWritten());
}

TEST_F(StoreTest, TheFileAloneIsCompleteAfterARunThoughAReaderHasItOpen) {
  Plan(1);
  const SQLite::Database reader(path.native());
  ASSERT_TRUE(reader.tableExists("cell"));
  Commit(NewJob(), 1, RepeatEvent(1));
  {
    const Store finished = std::move(store);
  }
  fs::copy(path, folder.path() / "copy.db");
  EXPECT_THAT(testing::Query(folder.path() / "copy.db", "SELECT repeat FROM repeats"),
              ElementsAre("1"));
}

TEST(Store, OnlyANewStoreWithoutCellsIsDiscarded) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "new.db";
  Store::OpenToWrite(path).DiscardIfNewAndEmpty();
  EXPECT_TRUE(fs::is_empty(folder.path()));

  Store::OpenToWrite(path);
  Store::OpenToWrite(path).DiscardIfNewAndEmpty();
  EXPECT_TRUE(fs::exists(path));

  const fs::path used = folder.path() / "used.db";
  Store store = Store::OpenToWrite(used);
  ImportedCell(store, "shop/jfr/17/cpu");
  std::move(store).DiscardIfNewAndEmpty();
  EXPECT_TRUE(fs::exists(used));
}

TEST(Store, AFileThatCannotBeOpenedIsRefusedAndUnchanged) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "a.db";
  const auto refusal = [&] {
    const std::string before = ReadFile(path);
    std::string message = ErrorOf([&] { Store::OpenToWrite(path); });
    EXPECT_EQ(ErrorOf([&] { Store::OpenToRead(path); }), message);
    EXPECT_EQ(ReadFile(path), before);
    return message;
  };
  Store::OpenToWrite(path);
  testing::Query(path, "PRAGMA user_version = 99");
  EXPECT_THAT(refusal(), HasSubstr("format version 99"));
  testing::Query(path, "PRAGMA application_id = 0");
  EXPECT_THAT(refusal(), HasSubstr("not a hotgrid store"));
  WriteFile(path, std::string(4096, 'x'));
  EXPECT_THAT(refusal(), HasSubstr("is not a store, or its start is damaged"));
}

}  // namespace
}  // namespace hotgrid
