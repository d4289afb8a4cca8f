#include <SQLiteCpp/Database.h>

#include "common/text.h"
#include "tests/coordinator/commands/workspace.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class DamagedStore : public Workspace {
 protected:
  static constexpr size_t kPage = 4096;
  static constexpr char kMeasured[] = "shop/jfr/default/cpu";

  DamagedStore() {
    WriteFile(StorePath(), ReadFile(testing::SourcePath("tests/fixtures/stores/format-1.db")));
    WriteFile(Path("m.yaml"), "projects: {shop: {source: gin}}");
    WriteGinFolder("gin/aJFR17CPU", {{3, 2}});
  }

  void Change(const std::function<void(std::string&)>& change) const {
    std::string bytes = ReadFile(StorePath());
    change(bytes);
    WriteFile(StorePath(), bytes);
  }

  void ZeroFirstPageOf(const std::string& table) const {
    const size_t page =
        std::stoul(testing::Query(StorePath(),
                                  "SELECT rootpage FROM sqlite_schema WHERE name = '" + table + "'")
                       .at(0));
    Change([&](std::string& bytes) { bytes.replace((page - 1) * kPage, kPage, kPage, '\0'); });
  }

  void ExpectDiagnosis(std::vector<std::string> command, const std::string& finding) const {
    SCOPED_TRACE(command.front());
    const std::string before = ReadFile(StorePath());
    command.insert(command.end(), {"--store", StorePath()});
    EXPECT_THAT(Refusal(command),
                AllOf(HasSubstr(StorePath()), HasSubstr("is damaged"), HasSubstr(finding)));
    EXPECT_TRUE(ReadFile(StorePath()) == before);
  }

  void ExpectDiagnosisByReaderAndWriter(const std::string& finding) const {
    ExpectDiagnosis({"status"}, finding);
    ExpectDiagnosis({"import", "gin"}, finding);
  }
};

TEST_F(DamagedStore, IsDiagnosedAndLeftUntouchedByEveryCommand) {
  const std::map<std::string, std::vector<std::string>> arguments = {
      {"calibrate", {"--no-run"}},
      {"cancel", {"m.yaml"}},
      {"compare", {kMeasured, "shop/jfr/default/memory"}},
      {"export", {kMeasured, "--as", "gin", "--output", "out"}},
      {"flame", {kMeasured, "--output", "out.html"}},
      {"import", {"gin"}},
      {"judge", {"m.yaml", "--ref", "next"}},
      {"logs", {kMeasured}},
      {"pack", {"--output", "out.tar.zst"}},
      {"plan", {"m.yaml"}},
      {"report", {"--output", "out.html"}},
      {"run", {"m.yaml"}},
      {"top", {kMeasured}},
      {"workers", {"m.yaml"}}};
  // Few commands would come upon this table.
  ZeroFirstPageOf("pinned_ref");
  const std::string names = Output({"--complete", ""});
  size_t tried = 0;
  for (const std::string_view name : Lines(names)) {
    std::vector<std::string> command = {std::string(name)};
    if (Output({"--complete", command[0], "--store"}).empty()) continue;
    if (const auto found = arguments.find(command[0]); found != arguments.end()) {
      std::ranges::copy(found->second, std::back_inserter(command));
    }
    ExpectDiagnosis(command, "It is left as it is");
    ++tried;
  }
  EXPECT_GE(tried, 13U);
  EXPECT_THAT(ListFolder(Path("results")), ::testing::ElementsAre(StorePath()));
}

TEST_F(DamagedStore, MayBeCutOffAnywhere) {
  const size_t size = fs::file_size(StorePath());
  for (const size_t left : {size - 1, size - kPage, size / 2, size_t{100}, size_t{10}}) {
    SCOPED_TRACE(left);
    fs::resize_file(StorePath(), left);
    ExpectDiagnosisByReaderAndWriter("");
  }
}

TEST_F(DamagedStore, MayLackATable) {
  testing::Query(StorePath(), "DROP TABLE failed_test");
  ExpectDiagnosisByReaderAndWriter("it lacks the column failed_test.repeat_id");
}

TEST_F(DamagedStore, MayLackARowThatOthersReferTo) {
  testing::Query(StorePath(), "DELETE FROM name WHERE text LIKE 'shop.catalogue.EditDistance.%'");
  ExpectDiagnosisByReaderAndWriter("a row of hot_method refers to a name that is not there");
}

TEST_F(DamagedStore, MayHaveOneWrongBitInItsStacks) {
  const std::string stacks =
      testing::Query(StorePath(), "SELECT substr(profile, 100, 32) FROM stacks ORDER BY repeat_id")
          .at(0);
  Change([&](std::string& bytes) { bytes.at(bytes.find(stacks)) ^= 1; });
  ExpectDiagnosisByReaderAndWriter("the stacks of repeat 1 of shop/jfr/default/cpu");
}

TEST_F(DamagedStore, MayHaveOneWrongBitInANumber) {
  Output({"import", "gin", "--store", StorePath()});
  testing::Alter(
      StorePath(),
      "UPDATE hot_method SET weight = 0x4142434445464748 WHERE repeat_id = 1 AND rank = 1");
  Output({"top", kMeasured});
  Change([](std::string& bytes) { bytes.at(bytes.rfind("ABCDEFGH")) ^= 1; });
  const std::string finding = "its table hot_method does not match its checksum";
  ExpectDiagnosisByReaderAndWriter(finding);

  fs::resize_file(StorePath(), 65 << 20);
  Output({"logs", kMeasured});
  ExpectDiagnosis({"top", kMeasured}, finding);
  ExpectDiagnosis({"stats"}, finding);
  ExpectDiagnosis({"report", "--output", "out.html"}, finding);
  ExpectDiagnosis({"pack", "--output", "out.tar.zst"}, finding);
}

TEST_F(DamagedStore, MayHaveAnotherValueInAnyColumn) {
  const std::string whole = ReadFile(testing::SourcePath("tests/fixtures/stores/format-2.db"));
  WriteFile(StorePath(), whole);
  size_t changed = 0;
  for (const std::string& update : testing::Query(
           StorePath(),
           "SELECT format('UPDATE OR IGNORE %s SET \"%s\" = \"%s\" || 1 WHERE \"%s\" NOT NULL "
           "RETURNING 1', t.name, c.name, c.name, c.name) "
           "FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'")) {
    SCOPED_TRACE(update);
    WriteFile(StorePath(), whole);
    if (testing::Query(StorePath(), update).empty()) continue;
    ExpectDiagnosis({"status"}, "");
    ++changed;
  }
  EXPECT_GT(changed, 100U);
}

TEST_F(DamagedStore, MayLackARowThatNoneRefersTo) {
  Output({"import", "gin", "--store", StorePath()});
  testing::Query(StorePath(), "DELETE FROM hot_method_test WHERE repeat_id = 1 AND rank = 1");
  ExpectDiagnosisByReaderAndWriter("its table hot_method_test does not match");
}

TEST_F(DamagedStore, IsNotOneThatAUserHasAddedToOrCopied) {
  Output({"import", "gin", "--store", StorePath()});
  const std::string top = Output({"top", kMeasured});
  testing::Query(StorePath(), "CREATE TABLE mine AS SELECT * FROM hot_methods");
  testing::Query(StorePath(), "CREATE TABLE notes (cell REFERENCES cell)");
  testing::Query(StorePath(), "INSERT INTO notes VALUES (99)");
  testing::Query(StorePath(), "ANALYZE");
  testing::Query(StorePath(), "VACUUM");
  EXPECT_EQ(Output({"top", kMeasured}), top);
}

TEST_F(DamagedStore, KeepsTheLogOfAKilledRun) {
  const fs::path log = StorePath().native() + "-wal";
  std::string logged;
  {
    fs::copy(StorePath(), Path("live.db"));
    SQLite::Database live(Path("live.db").native(), SQLite::OPEN_READWRITE);
    live.exec("PRAGMA journal_mode = WAL; DROP TABLE failed_test");
    logged = ReadFile(Path("live.db-wal"));
    WriteFile(StorePath(), ReadFile(Path("live.db")));
    WriteFile(log, logged);
  }
  ExpectDiagnosisByReaderAndWriter("failed_test");
  EXPECT_TRUE(ReadFile(log) == logged);
  WriteFile(StorePath(), "");
  ExpectDiagnosisByReaderAndWriter("it is empty");
  EXPECT_TRUE(ReadFile(log) == logged);
}

TEST_F(DamagedStore, IfLargeAndOfAnOlderFormatIsDiagnosedByAnyReader) {
  ZeroFirstPageOf("hot_method");
  fs::resize_file(StorePath(), 65 << 20);
  ExpectDiagnosis({"logs", kMeasured}, "malformed");
}

TEST_F(DamagedStore, IfLargeIsDiagnosedByAReaderWhereItReads) {
  Output({"import", "gin", "--store", StorePath()});
  ZeroFirstPageOf("hot_method");
  fs::resize_file(StorePath(), 65 << 20);
  EXPECT_THAT(Output({"logs", kMeasured}), HasSubstr("phase profile"));
  ExpectDiagnosis({"top", kMeasured}, "malformed");
  ExpectDiagnosis({"cancel", "m.yaml"}, "");
}

}  // namespace
}  // namespace hotgrid
