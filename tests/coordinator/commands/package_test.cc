#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/package/layout.h"
#include "coordinator/store/results.h"
#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"
#include "tests/support/query.h"

// `pack` and `verify` on made-up results.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

class Package : public Workspace {
 protected:
  void Shell(const std::string& script) const {
    const Captured result = Capture({{"sh", "-ec", script}, Path("")}, std::chrono::minutes(5));
    EXPECT_TRUE(result.exit.ok()) << script << "\n" << result.output << result.errors;
  }

  // An imported cell, and a measured one with stacks and scores.
  void PackSample() const {
    WriteGinFolder("shopJFR8CPU", {{50, 30, 20}, {45, 20, 35}, {60, 25, 15}});
    Output({"import", "shopJFR8CPU"});
    std::vector<Profile> profiles(3, testing::SmallProfile());
    std::vector<proto::Repeat> details(3);
    for (size_t i = 0; i < profiles.size(); ++i) {
      profiles[i].stacks[0].tally = {10 + i, 10 + i};
      proto::Score& score = *details[i].add_scores();
      score.set_benchmark("sort");
      score.set_value(100.0 + static_cast<double>(i));
    }
    AddMeasuredCell("shop/jfr/17/cpu", profiles, {.details = details});
    Output({"pack", "--output", "p.tar.zst"});
  }

  // Makes forged.tar as a forger would, who after the edit also mends the checksums.
  void Forge(const std::string& edit, const std::string& sql = "",
             const std::string& package = "p.tar.zst") const {
    Shell("rm -rf x && mkdir x && tar -xf " + ShellWords({package}) + " -C x");
    for (const std::string_view statement : Split(sql, '\n')) {
      if (!statement.empty()) testing::Alter(Path("x/store.db"), std::string(statement));
    }
    Shell("cd x; " + edit +
          "; rm SHA256SUMS; find . -type f -exec sha256sum {} + >../sums; mv ../sums SHA256SUMS;"
          " tar -cf ../forged.tar .");
  }

  // What `verify` names in forged.tar, as "file: difference".
  std::vector<std::string> Differences() const {
    const Captured result = Hotgrid({"verify", "forged.tar", "--format", "csv"});
    std::vector<std::string> found;
    for (const CsvRow& row : RowsOfCsv(result.output)) {
      found.push_back(row.at("file") + ": " + row.at("difference"));
    }
    EXPECT_EQ(result.exit.status, found.empty() ? 0 : 1) << result.errors;
    return found;
  }
};

TEST_F(Package, HoldsWhatTheCommandsGiveAndOrdinaryToolsCanCheckIt) {
  PackSample();
  EXPECT_THAT(Output({"verify", "p.tar.zst"}),
              AllOf(StartsWith("Verified"), HasSubstr("6 repeats. 3 repeats came without stacks")));
  Shell("mkdir x && tar -xf p.tar.zst -C x && cd x && sha256sum --check --quiet SHA256SUMS");
  EXPECT_EQ(ReadFile(Path("x/statistics.csv")), Output({"stats", "--format", "csv"}));
  EXPECT_THAT(ReadFile(Path("x/scores.csv")), HasSubstr("\nshop/jfr/17/cpu,sort,,,3,101,"));
  Output({"report", "--store", "x/store.db", "--output", "again.html"});
  EXPECT_TRUE(ReadFile(Path("x/report.html")) == ReadFile(Path("again.html")));

  Output({"import", "x/gin", "--store", "again.db"});
  const std::string lists = "SELECT * FROM hot_methods ORDER BY cell, repeat, rank";
  EXPECT_EQ(testing::Query(Path("again.db"), lists), testing::Query(StorePath(), lists));
}

// It fails for a new table, until someone decides whether that may be published.
TEST_F(Package, ItsStoreHasAllRowsButThoseOfTheTablesThatAreLeftOut) {
  PackSample();
  Output({"unpack", "p.tar.zst", "x"});
  std::vector<std::string> tables =
      testing::Query(StorePath(), "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1");
  for (const char* left_out : {"attempt_log", "fork_choice", "worker", "worker_note"}) {
    EXPECT_EQ(std::erase(tables, left_out), 1U);
  }
  EXPECT_EQ(Join(tables, " "),
            "attempt candidate cell checksum collection counted_method counted_test counting "
            "dropped excused_test experiment "
            "failed_test hot_method hot_method_test job left_out_test measurement name origin "
            "pilot_run pinned_ref repeat repeat_noise run score setup stacks thread_time timing "
            "trial warning");
  for (const std::string& table : tables) {
    const std::string count = "SELECT count(*) FROM " + table;
    EXPECT_EQ(testing::Query(Path("x/store.db"), count), testing::Query(StorePath(), count))
        << table;
  }
}

TEST_F(Package, TheSameStoreGivesTheSameBytesWhateverItsPathAndPageLayout) {
  PackSample();
  fs::create_directory(Path("else where"));
  testing::Query(StorePath(), fmt::format("VACUUM INTO '{}'", Path("else where/b.db").native()));
  Shell(fmt::format(
      "umask 077; TZ=Asia/Tokyo LC_ALL=C.UTF-8 HOME=/ {} pack --store else*/b.db --output q",
      ShellWords({testing::BuildPath("bin/hotgrid")})));
  EXPECT_TRUE(ReadFile(Path("p.tar.zst")) == ReadFile(Path("q")));
  Shell("test -z \"$(TZ=UTC tar -tvf q | grep -v ' 0/0 .* 1970-01-01 00:00 ')\"");
}

TEST_F(Package, HasOnlyWhatARunHasCommitted) {
  PackSample();
  Store running = Store::OpenToWrite(StorePath());
  const CellKey cell = GetCurrentCell(running, "shop/jfr/8/cpu").key;
  const auto add = [&](uint32_t number) {
    AddRepeat(running, cell, number, "samples",
              {{{"a.B.m0()", {number, number}}}, {number, number}});
  };
  running.Transaction([&] { add(4); });
  running.Transaction([&] {
    add(5);
    Output({"pack", "--output", "p.tar.zst"});
  });
  Output({"verify", "p.tar.zst"});
  Output({"unpack", "p.tar.zst", "x"});
  EXPECT_THAT(testing::Query(Path("x/store.db"), "SELECT max(repeat) FROM repeats"),
              ElementsAre("4"));
}

TEST_F(Package, AChangedFileIsNamedAndIsNotUnpacked) {
  PackSample();
  Shell(
      "mkdir x && tar -xf p.tar.zst -C x && cd x && echo >>README.md && rm scores.csv &&"
      "mkdir results && touch results/a store.db-journal && tar -cf ../forged.tar .");
  EXPECT_THAT(Differences(), AllOf(Contains("README.md: it does not match its checksum"),
                                   Contains("scores.csv: it has a checksum, and is missing"),
                                   Contains("results/a: it has no checksum"),
                                   Contains("results: it is not part of a package"),
                                   Contains("store.db-journal: it is not part of a package")));
  EXPECT_EQ(Hotgrid({"unpack", "forged.tar", "y"}).exit.status, 1);
  EXPECT_FALSE(fs::exists(Path("y")));
}

TEST_F(Package, AChangedNumberIsNamedThoughTheChecksumsMatch) {
  PackSample();
  Forge("true");
  EXPECT_THAT(Differences(), IsEmpty());
  Forge("sed -i 's|^\\(samples_per_repeat,,shop/jfr/8/cpu,\\),100,|\\1,100.001,|' statistics.csv");
  EXPECT_THAT(Differences(), ElementsAre("statistics.csv: samples_per_repeat, shop/jfr/8/cpu: the "
                                         "package has 100.001, and its store gives 100"));
  Forge("sed -i '/^repeats,,shop.jfr.8/d' statistics.csv");
  EXPECT_THAT(Differences(),
              ElementsAre(HasSubstr("repeats, shop/jfr/8/cpu: the package has no such row")));
  Forge("sed -i s/,3,101,/,3,102,/ scores.csv");
  EXPECT_THAT(Differences(),
              ElementsAre(StartsWith("scores.csv: score of shop/jfr/17/cpu, sort:")));
  Forge("sed -i s/45/46/ gin/shopJFR8CPU/*_2.csv");
  EXPECT_THAT(Differences(),
              ElementsAre(HasSubstr("_2.csv: Count of a.B.m0(): the package has 46")));
  Forge("cd gin/shopJFR8CPU; cp *_2.csv more_4.csv; cd ../..");
  EXPECT_THAT(Differences(), ElementsAre(HasSubstr("more_4.csv: the store gives no such file")));
  Forge("sed -i s/95%/99%/ README.md; sed -i 's|</body>|9&|' report.html");
  EXPECT_THAT(Differences(), ElementsAre(AllOf(StartsWith("README.md: line"), HasSubstr("99%")),
                                         StartsWith("report.html: it is not the report")));
}

TEST_F(Package, AReportOfOtherNumbersIsNamed) {
  PackSample();
  testing::Alter(StorePath(), "UPDATE score SET value = 2 * value");
  Output({"pack", "--output", "q.tar.zst"});
  Forge("tar -xf ../q.tar.zst report.html");
  EXPECT_THAT(Differences(), ElementsAre(StartsWith("report.html: it is not the report")));
}

TEST_F(Package, AChangedNumberInItsStoreIsNamed) {
  PackSample();
  Forge("true", "UPDATE hot_method SET weight = 13 WHERE weight = 12");
  EXPECT_THAT(Differences(),
              ElementsAre("store.db: repeat 3 of shop/jfr/17/cpu: rank 1 has shop.A.a() with "
                          "samples 12 and weight 13, "
                          "and its stacks give shop.A.a() with samples 12 and weight 12"));
  const std::string raise = "UPDATE hot_method SET samples = 51, weight = 51 WHERE weight = 50";
  Forge("true", raise);
  EXPECT_THAT(Differences(), ElementsAre(HasSubstr("repeat 1 of shop/jfr/8/cpu: its total has")));
  Forge("true", raise + "\nUPDATE repeat SET samples = 101, weight = 101 WHERE id = 1");
  EXPECT_THAT(Differences(), AllOf(Contains(HasSubstr("_1.csv: Count of a.B.m0()")),
                                   Contains(StartsWith("statistics.csv: samples_per_repeat"))));

  testing::Alter(StorePath(), raise);
  EXPECT_THAT(Refusal({"pack", "--output", "q"}), HasSubstr("has been altered"));
}

TEST_F(Package, LastDigitsMayDiffer) {
  PackSample();
  Forge("sed -i -E 's/(,0\\.[0-9]{13})[0-9]+,/\\17,/' statistics.csv");
  EXPECT_NE(ReadFile(Path("x/statistics.csv")), Output({"stats", "--format", "csv"}));
  EXPECT_THAT(Differences(), IsEmpty());
}

TEST_F(Package, WhereLastDigitsDifferAnotherReportIsOnlyPartlyVerified) {
  PackSample();
  Forge("sed -i -E 's/(,0\\.[0-9]{13})[0-9]+,/\\17,/' statistics.csv; echo >>report.html");
  const Captured verified = Hotgrid({"verify", "forged.tar"});
  EXPECT_THAT(verified.output, StartsWith("Partly verified"));
  EXPECT_THAT(verified.errors, HasSubstr("only the checksum of report.html"));
}

TEST_F(Package, NoSqlInItsStoreIsExecuted) {
  PackSample();
  const std::string endless =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
  for (const auto& [sql, finding] : std::vector<std::pair<std::string, std::string>>{
           {"DROP TABLE experiment\nCREATE VIEW experiment(id) AS " + endless,
            "the view \"experiment\""},
           {"DROP VIEW provenance\nCREATE VIEW provenance AS " + endless,
            "view provenance of store.db"},
           {"CREATE TRIGGER t AFTER INSERT ON run BEGIN DELETE FROM cell; END", "trigger"},
           {"CREATE VIRTUAL TABLE v USING fts5(a)", "virtual table"},
           {"ALTER TABLE run ADD more AS (zeroblob(1e9))", "computed column \"run.more\""},
           {"DELETE FROM measurement", "of shop/jfr/17/cpu lacks its stacks or its provenance"},
           {"DELETE FROM stacks", "of shop/jfr/17/cpu lacks its stacks"},
           {"UPDATE hot_method SET method_id = 1", "does not name one method at each rank"},
           {"UPDATE hot_method SET samples = -1", "no whole number"}}) {
    Forge("true", sql);
    EXPECT_THAT(Differences(), ElementsAre(AllOf(StartsWith("store.db: "), HasSubstr(finding))));
    EXPECT_THAT(Refusal({"unpack", "forged.tar", "y"}), Not(IsEmpty()));
    EXPECT_FALSE(fs::exists(Path("y")));
  }
  Forge("echo text >store.db");
  EXPECT_THAT(Differences(), ElementsAre(HasSubstr("store.db is not a valid store")));
}

TEST_F(Package, IdenticalRepeatsAreNamedThoughTheStoreForgotThem) {
  WriteGinFolder("shopJFR8CPU", {{5, 3}, {6, 2}, {5, 3}});
  Output({"import", "shopJFR8CPU"});
  testing::Alter(StorePath(), "DELETE FROM warning");
  const auto names_them = HasSubstr("repeats 1, 3 are identical");
  EXPECT_THAT(Hotgrid({"pack", "--output", "p.tar.zst"}).errors, names_them);
  EXPECT_THAT(Hotgrid({"verify", "p.tar.zst"}).errors, names_them);
  Output({"unpack", "p.tar.zst", "x"});
  EXPECT_THAT(ReadFile(Path("x/README.md")), names_them);
}

TEST_F(Package, TheStudyPacksAndVerifies) {
  const auto runs = testing::SharedPath("study/runs");
  REQUIRE_SHARED(runs);
  Output({"import", *runs});
  Output({"pack", "--output", "p.tar.zst"});
  const Captured verified = Hotgrid({"verify", "p.tar.zst"});
  EXPECT_THAT(verified.output, AllOf(StartsWith("Verified"), HasSubstr("520 repeats")));
  EXPECT_THAT(verified.errors, HasSubstr("spark/hprof/8/cpu: repeats 1, 2, 3 are identical"));
}

// tests/fixtures/packages/make adds the fixture of a new format. Never change an older one.
TEST_F(Package, OneOfEachEarlierFormatStillVerifiesAndItsFiguresStillCount) {
  for (uint64_t format = 1; format <= package::kFormat; ++format) {
    const fs::path fixture =
        testing::SourcePath(fmt::format("tests/fixtures/packages/format-{}.tar.zst", format));
    const Captured verified = Hotgrid({"verify", fixture});
    EXPECT_THAT(verified.output, StartsWith("Partly verified"));
    EXPECT_THAT(verified.errors, AllOf(HasSubstr("only hotgrid 0.0"), HasSubstr("report.html")));
    EXPECT_THAT(Output({"unpack", fixture, fixture.filename()}), HasSubstr("sources/shop"));
    EXPECT_THAT(Output({"top", format == 1 ? "shop/jfr/default/cpu" : "shop/async/default/cpu",
                        "--store", fixture.filename() / "store.db"}),
                HasSubstr("shop."));

    // As if the figure had come with a later version.
    Forge("sed -i /^drift/d statistics.csv", "", fixture);
    EXPECT_THAT(Differences(), IsEmpty());
    Forge("sed -i '/^repeats,,shop[^,]*cpu,/d' statistics.csv", "", fixture);
    EXPECT_THAT(Differences(), ElementsAre(HasSubstr("the package has no such row")));
    Forge("sed -i 's/^repeats,,shop[^,]*cpu,,/&1/' statistics.csv", "", fixture);
    EXPECT_THAT(Differences(), ElementsAre(StartsWith("statistics.csv: repeats, shop/")));
  }
}

TEST_F(Package, OneOfANewerFormatIsRefused) {
  PackSample();
  Forge(R"(sed -i 's/"format": [0-9]*/"format": 99/' package.json)");
  EXPECT_THAT(Refusal({"verify", "forged.tar"}), HasSubstr("use a newer hotgrid"));
}

TEST_F(Package, AWrongArgumentOverwritesNoFile) {
  PackSample();
  EXPECT_THAT(Refusal({"pack", "--output", StorePath()}), HasSubstr("other than a package"));
  EXPECT_THAT(Refusal({"unpack", "p.tar.zst", "results"}),
              HasSubstr("not a new or an empty folder"));
  EXPECT_THAT(Refusal({"pack", "--output", "p.tar.zst", "--recordings"}),
              HasSubstr("keep_recordings"));
  EXPECT_THAT(Refusal({"pack", "--output", "p.tar.zst", "--keep-env", "A"}),
              HasSubstr("no project has"));
  EXPECT_THAT(Refusal({"stats", "--store", "p.tar.zst"}), HasSubstr("is a package"));
  EXPECT_THAT(Refusal({"verify", "results"}), HasSubstr("is a folder"));
  Output({"verify", "p.tar.zst"});
  Output({"stats"});
}

}  // namespace
}  // namespace hotgrid
