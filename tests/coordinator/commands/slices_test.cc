#include "common/profile/builder.h"
#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Slices : public Workspace {
 protected:
  static constexpr char kCell[] = "a/jfr/8/cpu";

  Slices() {
    ProfileBuilder builder("samples");
    const auto add = [&](const std::string& name, uint32_t line, const char* test,
                         const char* thread, uint64_t samples) {
      const uint32_t method = builder.AddMethod(
          {"shop.A$B", name, "()V", "shop.A$B." + name + "()", true, name == "k" ? "Shop.kt" : ""});
      builder.AddStack(
          {.frames = {builder.AddFrame({method, line})},
           .test = test != nullptr ? std::optional(builder.AddTest(test)) : std::nullopt,
           .tally = {samples, samples},
           .thread = builder.AddThread(thread)});
    };
    add("m", 10, "T.one [core]", "main", 1);
    add("m", 11, "T.two", "pool-1", 2);
    add("m", 11, "T.two", "pool-2", 4);
    add("k", 20, nullptr, "main", 8);
    const Profile profile = std::move(builder).Finish();
    AddMeasuredCell(kCell, {profile, profile});
  }

  // "NAME WEIGHT" for each row of `top`.
  std::vector<std::string> Rows(const char* column, std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {"top", kCell});
    std::vector<std::string> rows;
    for (const CsvRow& row : Csv(flags)) rows.push_back(row.at(column) + " " + row.at("weight"));
    return rows;
  }
};

TEST_F(Slices, ARowMayBeATestAThreadOrALine) {
  EXPECT_THAT(Rows("test", {"--by", "test"}),
              ElementsAre("(outside any test) 16", "T.two 12", "T.one [core] 2"));
  EXPECT_THAT(Rows("thread", {"--by", "thread"}), ElementsAre("main 18", "pool-2 8", "pool-1 4"));
  EXPECT_THAT(Rows("line", {"--by", "line"}),
              ElementsAre("Shop.kt:20 16", "A.java:11 12", "A.java:10 2"));
  EXPECT_THAT(Rows("method", {"--by", "method"}),
              ElementsAre("shop.A$B.k() 16", "shop.A$B.m() 14"));
}

TEST_F(Slices, HaveOnlyTheSamplesThatMatchAndCountTheRest) {
  EXPECT_THAT(Rows("method", {"--test", "*.one"}), ElementsAre("shop.A$B.m() 2"));
  EXPECT_THAT(Rows("method", {"--test", "*.one", "--test", "T.tw?"}),
              ElementsAre("shop.A$B.m() 14"));
  EXPECT_THAT(Rows("method", {"--test", "T.*", "--thread", "pool-*"}),
              ElementsAre("shop.A$B.m() 12"));
  EXPECT_THAT(Hotgrid({"top", kCell, "--thread", "main"}).errors,
              HasSubstr("12 samples (outside the slice)"));

  Output({"export", kCell, "--as", "collapsed", "--output", "stacks", "--thread", "pool-2"});
  EXPECT_EQ(ReadFile(Path("stacks")), "shop.A$B.m() 8\n");
  Output({"export", kCell, "--as", "gin", "--output", "gin", "--test", "T.two"});
  EXPECT_THAT(ReadFile(Path("gin/aJFR8CPU/a.Profiler_output_1.csv")), Not(HasSubstr("k()")));
}

TEST_F(Slices, OfTestsHaveNoCallsWhereThoseAreNotKnownByTest) {
  WriteFile(Path("counted.db"), ReadFile(testing::SourcePath("tests/fixtures/stores/format-2.db")));
  const auto calls = [&] {
    return Csv({"top", "shop/async/default/cpu", "--test", "*", "--store", "counted.db"})
        .at(0)
        .at("calls");
  };
  EXPECT_NE(calls(), "");
  testing::Alter(Path("counted.db"), "UPDATE counted_test SET seconds = NULL");
  EXPECT_EQ(calls(), "");
}

TEST_F(Slices, ThatTheStacksCannotGiveAreRefusedWithTheReason) {
  EXPECT_THAT(Refusal({"top", kCell, "--thread", "pool"}), HasSubstr("main, pool-1, pool-2"));
  EXPECT_THAT(Refusal({"flame", kCell, "--test", "absent", "--output", "f.html"}),
              HasSubstr("T.two"));
  EXPECT_THAT(Refusal({"top", kCell, "--from", "1s"}), HasSubstr("`warmup`"));
  AddMeasuredCell("old/jfr/8/cpu", {testing::SmallProfile()});
  EXPECT_THAT(Refusal({"top", "old/jfr/8/cpu", "--thread", "*"}), HasSubstr("hotgrid 0.1"));
  EXPECT_THAT(Refusal({"top", "old/jfr/8/cpu", "--by", "thread"}), HasSubstr("hotgrid 0.1"));
  WriteFile(Path("a.collapsed"), "a.B.f 3\n");
  EXPECT_THAT(Refusal({"top", "a.collapsed", "--to", "1s"}), HasSubstr("only JFR and perf"));
  EXPECT_THAT(Refusal({"top", "a.collapsed", "--by", "test"}), HasSubstr("has no tests"));
}

}  // namespace
}  // namespace hotgrid
