// Stores of older formats. tests/fixtures/stores has one of each.

#include <fmt/core.h>

#include "coordinator/store/cells.h"
#include "coordinator/store/history.h"
#include "coordinator/store/results.h"
#include "tests/support/environment.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using testing::ErrorOf;
using ::testing::HasSubstr;
using testing::Query;

fs::path Fixture(size_t version) {
  return testing::SourcePath(fmt::format("tests/fixtures/stores/format-{}.db", version));
}

// What a user's scripts can read of `store`, by the views and columns that `original` has.
std::vector<std::string> AllViews(const fs::path& store, const fs::path& original) {
  std::vector<std::string> rows;
  for (const std::string& select :
       Query(original,
             "SELECT format('SELECT %Q, %s FROM %s', v.name, group_concat(c.name), v.name) "
             "FROM sqlite_schema v, pragma_table_info(v.name) c "
             "WHERE v.type = 'view' GROUP BY v.name")) {
    std::ranges::copy(Query(store, select), std::back_inserter(rows));
  }
  std::ranges::sort(rows);
  return rows;
}

std::vector<std::string> Layout(const fs::path& store) {
  return Query(store,
               "SELECT s.type, s.name, c.name, c.type, c.\"notnull\", c.dflt_value, c.pk FROM "
               "sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 1, 2, 3");
}

void ExpectWhole(const Store& store) {
  size_t with_stacks = 0;
  for (const StoredCell& cell : CurrentCells(store)) {
    EXPECT_FALSE(cell.repeats.empty()) << cell.name.Text();
    for (const StoredRepeat& repeat : ReadRepeats(store, cell.key)) {
      const Ranking stored = ReadRanking(store, repeat);
      EXPECT_FALSE(stored.methods.empty()) << cell.name.Text();
      if (const std::optional<Profile> stacks = ReadProfile(store, repeat.key)) {
        EXPECT_EQ(Rank(*stacks, cell.attribution).methods, stored.methods) << cell.name.Text();
        ++with_stacks;
      }
    }
    for (const StoredAttempt& attempt : AttemptsOf(store, cell.key)) {
      EXPECT_THAT(LogOf(store, attempt), HasSubstr("phase " + attempt.phase + "\n"));
    }
  }
  EXPECT_GT(with_stacks, 0U);
}

class StoreFormat : public ::testing::Test {
 protected:
  StoreFormat() {
    fs::copy(Fixture(newest), path);
    fs::copy(path, original);
  }

  // Today's migrations, and then one more.
  static std::vector<const char*> With(const char* script) {
    std::vector<const char*> all(Store::AllMigrations().begin(), Store::AllMigrations().end());
    all.push_back(script);
    return all;
  }

  static constexpr char kRenameCells[] = "UPDATE cell SET name = 'new ' || name";

  const size_t newest = Store::AllMigrations().size() + 1;
  TemporaryFolder folder;
  fs::path path = folder.path() / "a.db";
  fs::path original = folder.path() / "original.db";
  fs::path backup = fmt::format("{}.format-{}", path.native(), newest);
};

TEST_F(StoreFormat, AStoreOfEveryVersionOpensWithAllItsData) {
  const fs::path fresh = folder.path() / "fresh.db";
  Store::OpenToWrite(fresh);
  for (size_t version = 1; version <= newest; ++version) {
    SCOPED_TRACE(Fixture(version));
    for (const fs::path& copy : {path, original}) WriteFile(copy, ReadFile(Fixture(version)));
    EXPECT_THAT(Query(path, "PRAGMA user_version"), ElementsAre(std::to_string(version)));
    ExpectWhole(Store::OpenToRead(path));
    ExpectWhole(Store::OpenToWrite(path));
    EXPECT_EQ(AllViews(path, original), AllViews(original, original));
    EXPECT_EQ(Layout(path), Layout(fresh)) << "a change of the schema needs a migration";
  }
}

TEST_F(StoreFormat, AWriterBacksUpAndThenMigratesOnce) {
  for (int i = 0; i < 2; ++i) {
    const Store store = Store::OpenToWrite(path, With(kRenameCells));
    EXPECT_EQ(CurrentCells(store).at(0).name.Text(), "new shop/async/default/cpu");
  }
  EXPECT_THAT(Query(path, "PRAGMA user_version"), ElementsAre(std::to_string(newest + 1)));
  EXPECT_FALSE(fs::exists(backup.native() + ".2"));
  ExpectWhole(Store::OpenToRead(backup));
  EXPECT_EQ(AllViews(backup, original), AllViews(original, original));
}

TEST_F(StoreFormat, AReaderMigratesOnlyACopy) {
  const Store store = Store::OpenToRead(path, With(kRenameCells));
  EXPECT_EQ(CurrentCells(store).at(0).name.Text(), "new shop/async/default/cpu");
  ExpectWhole(store);
  EXPECT_TRUE(ReadFile(path) == ReadFile(original));
  EXPECT_THAT(ListFolder(folder.path()), ElementsAre(path, original));
}

TEST_F(StoreFormat, AMigrationThatFailsChangesNothingAndKeepsEarlierBackups) {
  WriteFile(backup, "earlier");
  EXPECT_THAT(ErrorOf([&] { Store::OpenToWrite(path, With("DELETE FROM hot_method; nonsense")); }),
              HasSubstr("syntax error"));
  EXPECT_TRUE(ReadFile(path) == ReadFile(original));
  Store::OpenToWrite(path, With(kRenameCells));
  EXPECT_EQ(ReadFile(backup), "earlier");
  ExpectWhole(Store::OpenToRead(backup.native() + ".2"));
}

TEST_F(StoreFormat, AMigrationDoesNotHideAChangedNumber) {
  Query(path, "UPDATE measurement SET seconds = 2 * seconds");
  fs::resize_file(path, 65 << 20);
  EXPECT_THAT(ErrorOf([&] { Store::OpenToRead(path, With(kRenameCells)); }),
              HasSubstr("measurement does not match its checksum"));
}

TEST_F(StoreFormat, WithoutABackupThereIsNoMigration) {
  WriteFile(path.native() + ".run/backup/in the way", "");
  EXPECT_ANY_THROW(Store::OpenToWrite(path, With(kRenameCells)));
  EXPECT_TRUE(ReadFile(path) == ReadFile(original));
}

}  // namespace
}  // namespace hotgrid
