#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Top = Workspace;

TEST_F(Top, GivesEachShareItsInterval) {
  WriteGinFolder("aJFR8CPU", {{50, 50}, {60, 40}, {70, 30}});
  Output({"import", "."});
  const CsvRow first = Csv({"top", "a/jfr/8/cpu"}).at(0);
  EXPECT_EQ(first.at("share"), "0.6");
  EXPECT_NEAR(std::stod(first.at("low")), 0.351586, 1e-6);
  EXPECT_NEAR(std::stod(first.at("high")), 0.848414, 1e-6);
  EXPECT_EQ(first.at("inclusive"), "");
  EXPECT_THAT(Refusal({"top", "a/jfr/8/cpu", "--method", "m0"}), HasSubstr("has no stacks"));
}

TEST_F(Top, AHeavyRepeatMovesThePooledShareButNotTheMean) {
  WriteGinFolder("aJFR8CPU", {{1, 1}, {1, 1}, {80, 20}});
  Output({"import", "."});
  const CsvRow first = Csv({"top", "a/jfr/8/cpu"}).at(0);
  EXPECT_DOUBLE_EQ(std::stod(first.at("share")), 82.0 / 104);
  EXPECT_DOUBLE_EQ(std::stod(first.at("mean_share")), 0.6);
}

TEST_F(Top, ACellsNameMayLookLikeAFiles) {
  WriteGinFolder("runs", {{2, 1}});
  Output({"import", "runs", "--cell", "a/jfr/8/cpu/heap1.5g"});
  EXPECT_EQ(Csv({"top", "a/jfr/8/cpu/heap1.5g"}).size(), 2U);
  EXPECT_THAT(Refusal({"top", "runs/out_1.csv"}), HasSubstr("hotgrid import"));
  EXPECT_THAT(Refusal({"top", "run.jfr"}), HasSubstr("there is no file run.jfr"));
}

TEST_F(Top, APackageIsReadAsInAMatrix) {
  AddMeasuredCell("a/jfr/8/cpu", {testing::SmallProfile()});
  EXPECT_EQ(Csv({"top", "a/jfr/8/cpu", "--package", "java.*"}).at(0).at("samples"), "12");
  EXPECT_THAT(Refusal({"top", "a/jfr/8/cpu", "--package", "a/b"}), HasSubstr("not a package"));
  EXPECT_EQ(Hotgrid({"top", "a/jfr/8/cpu", "--package", "absent"}).exit.status, 1);
}

TEST_F(Top, BoundsTheSpeedUpByTheShareOfAllStacks) {
  AddMeasuredCell("a/jfr/8/cpu", {testing::SmallProfile()});
  const CsvRow first = Csv({"top", "a/jfr/8/cpu"}).at(0);
  EXPECT_EQ(first.at("method"), "shop.B.b()");
  EXPECT_EQ(first.at("inclusive"), "0.4");
  EXPECT_DOUBLE_EQ(std::stod(first.at("max_speedup")), 15.0 / 9);
  EXPECT_EQ(first.at("low"), "");
  EXPECT_NEAR(std::stod(first.at("samples_error")), 2.449490, 1e-6);
}

TEST_F(Top, StartsWithWhatIsHotAndShowsPeopleJavasSpelling) {
  Profile profile = testing::SmallProfile();
  profile.unit = "nanoseconds";
  profile.methods[1].label = "shop.B.b(Map<K,?extendsV>)";
  for (Stack& stack : profile.stacks) stack.tally.weight *= 1'500'000;
  AddMeasuredCell("a/jfr/8/cpu", {profile, profile});
  EXPECT_THAT(
      Output({"top", "--format", "markdown"}),
      ::testing::AllOf(
          ::testing::StartsWith(
              "`B.b(Map<K, ? extends V>)` is the hottest method, with 85.7% of the CPU time"),
          HasSubstr("| 12 | 18 ms | 85.7% |")));
  const CsvRow hottest = Csv({"top"}).at(0);
  EXPECT_EQ(hottest.at("method"), "shop.B.b(Map<K,?extendsV>)");
  EXPECT_EQ(hottest.at("weight"), "18000000");
  EXPECT_THAT(Output({"top", "--method", "b(Map<K, ? extends V>)"}), HasSubstr("takes 18 ms"));
}

TEST_F(Top, ItsAnswerTellsNamesAndTiesApart) {
  WriteFile(Path("twins.txt"), "v1/Parser.run 5\nv2/Parser.run 5\n");
  EXPECT_THAT(
      Output({"top", "twins.txt", "--format", "markdown"}),
      ::testing::AllOf(::testing::StartsWith("`v1.Parser.run(?)` is one of the hottest methods"),
                       HasSubstr("along with `v2.Parser.run(?)` with 50.0%")));
}

TEST_F(Top, SaysWhatEachShareIsAFractionOf) {
  Profile profile = testing::SmallProfile();
  profile.unit = "bytes";
  for (Stack& stack : profile.stacks) stack.tally.weight *= 100;
  AddMeasuredCell("a/jfr/8/memory", {profile});
  const auto legend =
      ::testing::AllOf(HasSubstr("share: of the 700 B that went to a method"),
                       HasSubstr("inclusive: of all 1.46 KiB of the program's threads"),
                       HasSubstr("it can be below share"));
  EXPECT_THAT(Output({"top", "a/jfr/8/memory", "--format", "markdown"}), legend);
  EXPECT_THAT(Hotgrid({"top", "a/jfr/8/memory", "--format", "csv"}).errors, legend);
  EXPECT_THAT(Output({"top", "a/jfr/8/memory", "--method", "b"}),
              HasSubstr("takes 600 B, which is 40.0% of all 1.46 KiB"));
}

TEST_F(Top, CountsThatMayBeBytesHaveNoSamplingError) {
  WriteGinFolder("aHPROF8CPU", {{400}});
  WriteGinFolder("aHPROF8Memory", {{400}});
  Output({"import", "."});
  EXPECT_EQ(Csv({"top", "a/hprof/8/cpu"}).at(0).at("samples_error"), "20");
  EXPECT_EQ(Csv({"top", "a/hprof/8/memory"}).at(0).at("samples_error"), "");
}

TEST_F(Top, ShowsAMethodsCallersCalleesAndLines) {
  AddMeasuredCell("a/jfr/8/cpu", {testing::SmallProfile(), testing::SmallProfile()});
  std::vector<std::string> rows;
  for (const CsvRow& row : Csv({"top", "a/jfr/8/cpu", "--method", "b"})) {
    rows.push_back(row.at("relation") + " " + row.at("name") + " " + row.at("samples"));
  }
  EXPECT_THAT(rows, ElementsAre("caller shop.A.a() 12", "callee java.X.x() 8", "callee (self) 4",
                                "line B.java:20 12"));
  EXPECT_THAT(Refusal({"top", "a/jfr/8/cpu", "--method", "shop"}), HasSubstr("2 methods match"));
  EXPECT_THAT(Refusal({"top", "a/jfr/8/cpu", "--method", "zz"}), HasSubstr("no stack has"));
}

}  // namespace
}  // namespace hotgrid
