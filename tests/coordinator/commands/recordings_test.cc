#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"
#include "tests/support/query.h"

// Recordings through `top`, `import` and `export`.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kRecordedCell[] = "a/async/17/cpu";

class Recordings : public Workspace {
 protected:
  // `in_map` samples are in the JDK, below a method of the package "a".
  void Write(const std::string& file, int in_map) const {
    WriteFile(Path(file), "a/B.f;java/util/Map.get " + std::to_string(in_map) + "\na/B.g 1\n");
  }

  std::vector<std::string> Hottest() const {
    return testing::Query(
        StorePath(), "SELECT repeat, method, weight FROM hot_methods WHERE rank = 1 ORDER BY 1");
  }
};

TEST_F(Recordings, BecomeRepeatsInTheOrderOfTheirNamesAndOnlyOnce) {
  Write("aASYNC17CPU/pid-10.txt", 10);
  Write("aASYNC17CPU/pid-9.txt", 9);
  WriteFile(Path("aASYNC17CPU/notes.txt"), "Nothing to see\n");
  EXPECT_THAT(Hotgrid({"import", "."}).errors, HasSubstr("notes.txt: it is not a CSV file or a"));
  Write("aASYNC17CPU/pid-2.txt", 2);
  const CsvRow row = Csv({"import", "aASYNC17CPU"}).at(0);
  EXPECT_EQ(row.at("added"), "1");
  EXPECT_EQ(row.at("known"), "2");
  EXPECT_THAT(Hottest(), ElementsAre("1|java.util.Map.get(?)|9", "2|java.util.Map.get(?)|10",
                                     "3|java.util.Map.get(?)|2"));
  EXPECT_EQ(ValueWhere(Csv({"stats"}), {{"statistic", "wrbo_within_median"}, {"set", "union"}}),
            "1");
}

TEST_F(Recordings, KeepTheirStacksForAnotherAttribution) {
  Write("one", 5);
  Output({"import", "one", "--cell", kRecordedCell});
  EXPECT_EQ(Csv({"top", kRecordedCell, "--package", "a"}).at(0).at("method"), "a.B.f(?)");
  EXPECT_THAT(Refusal({"top", kRecordedCell, "--attribute", "project"}),
              HasSubstr("add --package"));
  EXPECT_THAT(Refusal({"import", "one", "--cell", kRecordedCell, "--package", "b"}),
              HasSubstr("check --package"));
  EXPECT_THAT(Hottest(), ElementsAre("1|java.util.Map.get(?)|5"));

  EXPECT_THAT(Hotgrid({"import", "one", "--cell", kRecordedCell, "--package", "a"}).errors,
              HasSubstr("1 earlier repeat got a new list"));
  Write("two", 6);
  Output({"import", "two", "--cell", kRecordedCell});
  EXPECT_THAT(Hottest(), ElementsAre("1|a.B.f(?)|5", "2|a.B.f(?)|6"));
}

TEST_F(Recordings, CopiesAndCutFilesAreRemembered) {
  Write("runs/1", 5);
  Write("runs/2", 5);
  WriteFile(Path("runs/3"), "a/B.f;a/B.g 1");
  Output({"import", "runs", "--cell", kRecordedCell});
  EXPECT_THAT(Hotgrid({"top", kRecordedCell}).errors,
              AllOf(HasSubstr("repeats 1, 2 are identical"), HasSubstr("repeat 3: its last line")));
}

TEST_F(Recordings, OneBadFileLeavesNoStore) {
  Write("runs/1.collapsed", 5);
  WriteFile(Path("runs/2.jfr"), "");
  EXPECT_THAT(Refusal({"import", "runs", "--cell", kRecordedCell}),
              HasSubstr("runs/2.jfr: the file is empty"));
  WriteFile(Path("dump"), std::string("JAVA PROFILE 1.0.2") + '\0');
  EXPECT_THAT(Refusal({"import", "dump", "--cell", kRecordedCell}), HasSubstr("a heap dump"));
  EXPECT_THAT(ListFolder(Path("results")), IsEmpty());
}

TEST_F(Recordings, NeverShareACellWithListsOrAnotherUnit) {
  Write("stacks", 5);
  WriteGinFolder("aJFR8CPU", {{1}});
  WriteFile(Path("perf"), "java 8 10.1:  5 cycles:  401000 main (/bin/a)\n");
  EXPECT_THAT(Refusal({"import", "aJFR8CPU", "stacks", "--cell", kRecordedCell}),
              HasSubstr("would mix a list"));
  EXPECT_THAT(Refusal({"import", "aJFR8CPU", "--package", "a"}), HasSubstr("only to recordings"));
  Output({"import", "aJFR8CPU"});
  Output({"import", "stacks", "--cell", kRecordedCell});
  EXPECT_THAT(Refusal({"import", "stacks", "--cell", "a/jfr/8/cpu"}), HasSubstr("cannot join"));
  EXPECT_THAT(Refusal({"import", "aJFR8CPU", "--cell", kRecordedCell}), HasSubstr("cannot join"));
  EXPECT_THAT(Refusal({"import", "perf", "--cell", kRecordedCell}), HasSubstr("are in cycles"));
  EXPECT_THAT(Refusal({"export", "a/jfr/8/cpu", "--as", "collapsed", "--output", "out"}),
              HasSubstr("has no stacks"));
}

TEST_F(Recordings, ACellIsExportedAsCollapsedStacksThatReadTheSame) {
  Profile profile = testing::SmallProfile();
  profile.methods[0].label = "shop.A.a(Map<K,V>)";
  profile.stacks[3].truncated = true;
  profile.dropped["no stack"] = {3, 3};
  AddMeasuredCell("shop/jfr/17/cpu", {profile, profile});
  const std::vector<std::string> command = {"export",    "shop/jfr/17/cpu", "--as",
                                            "collapsed", "--output",        "out/shop.txt"};
  EXPECT_EQ(Csv(command).at(0).at("weight"), "30");
  EXPECT_THAT(Hotgrid(command).errors, HasSubstr("left out: 6 samples (no stack)"));
  EXPECT_EQ(ReadFile(Path("out/shop.txt")),
            "[truncated];java.X.x() 16\n"
            "shop.A.a(Map<K,V>) 2\n"
            "shop.A.a(Map<K,V>);shop.B.b() 4\n"
            "shop.A.a(Map<K,V>);shop.B.b();java.X.x() 8\n");

  const auto list = [&](const std::string& source) {
    std::vector<std::string> rows;
    for (const CsvRow& row : Csv({"top", source, "--package", "shop"})) {
      rows.push_back(row.at("method") + " " + row.at("weight") + " " + row.at("inclusive"));
    }
    return rows;
  };
  EXPECT_EQ(list("out/shop.txt"), list("shop/jfr/17/cpu"));
}

TEST_F(Recordings, APartOfACellsNameWillDoIfOnlyOneCellHasIt) {
  AddMeasuredCell("shop/jfr/18/cpu", {testing::SmallProfile()});
  EXPECT_THAT(Hotgrid({"top"}).errors, HasSubstr("the cell is shop/jfr/18/cpu"));
  AddMeasuredCell("shop/jfr/8/cpu", {testing::SmallProfile()});
  AddMeasuredCell("workshop/jfr/8/cpu", {testing::SmallProfile()});
  EXPECT_THAT(Hotgrid({"top", "shop/8"}).errors, HasSubstr("the cell is shop/jfr/8/cpu"));
  EXPECT_THAT(Hotgrid({"top", "work"}).errors, HasSubstr("the cell is workshop/jfr/8/cpu"));
  EXPECT_THAT(Refusal({"top", "shop"}),
              AllOf(HasSubstr("2 cells match"), HasSubstr("\n  shop/jfr/18/cpu")));
  EXPECT_THAT(Refusal({"top"}), HasSubstr("the store has 3 cells"));
  EXPECT_THAT(Refusal({"top", "kshop/jfr/8/cpu"}), HasSubstr("has no cell"));
  EXPECT_THAT(Refusal({"compare", "18", "shop/18"}), HasSubstr("two different cells"));
}

TEST_F(Recordings, TheRealPprofReadsAnExport) {
  REQUIRE_AVAILABLE(fs::exists("/usr/bin/go"), "Go, which has pprof");
  Profile profile = testing::SmallProfile();
  profile.unit = "nanoseconds";
  for (Stack& stack : profile.stacks) stack.tally.weight *= 1'000'000;
  AddMeasuredCell("shop/jfr/17/cpu", {profile, profile});
  for (int twice = 0; twice < 2; ++twice) {
    Output({"export", "shop/jfr/17/cpu", "--as", "pprof", "--output", "shop.pb.gz"});
  }
  const auto pprof = [&](std::vector<std::string> args) {
    args.insert(args.begin(), {"/usr/bin/go", "tool", "pprof"});
    args.push_back(Path("shop.pb.gz"));
    const Captured result = Capture({args}, std::chrono::minutes(5));
    EXPECT_EQ(result.errors, "");
    return result.output;
  };
  using ::testing::ContainsRegex;
  EXPECT_THAT(pprof({"-top", "-lines"}),
              AllOf(HasSubstr("Type: cpu"), HasSubstr("of 30ms total"),
                    ContainsRegex(" 4ms .* 12ms .* shop.B.b\\(\\) shop/B.java:20\n")));
  EXPECT_THAT(pprof({"-top", "-sample_index=samples", "-tagfocus=test=T.t"}),
              HasSubstr("accounting for 14, 46.67% of 30 total"));
  EXPECT_THAT(Refusal({"export", "shop/jfr/17/cpu", "--as", "pprof", "--output", StorePath()}),
              HasSubstr("holds something else"));
}

TEST_F(Recordings, AnExportReplacesNothingButCollapsedStacks) {
  AddMeasuredCell("shop/jfr/17/cpu", {testing::SmallProfile()});
  const auto export_to = [&](const std::string& output) {
    return Refusal({"export", "shop/jfr/17/cpu", "--as", "collapsed", "--output", output});
  };
  EXPECT_THAT(export_to(StorePath()), HasSubstr("holds something else"));
  EXPECT_THAT(export_to("results"), HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace hotgrid
