#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "common/csv.h"
#include "common/text.h"
#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using Stats = Workspace;
using Compare = Workspace;

// A pair may be in either order.
std::string KeyOf(const std::string& statistic, const std::string& set, const std::string& cell,
                  const std::string& other) {
  return statistic + " " + set + " " + std::max(cell, other) + " " + std::min(cell, other);
}

TEST_F(Stats, ReproducesEveryPublishedFigure) {
  const std::optional<fs::path> study = testing::SharedPath("study");
  REQUIRE_SHARED(study);
  Output({"import", *study / "runs"});
  std::map<std::string, std::string> ours;
  int pairs = 0;
  for (const CsvRow& row : Csv({"stats"})) {
    const std::string key =
        KeyOf(row.at("statistic"), row.at("set"), row.at("cell"), row.at("other"));
    EXPECT_TRUE(ours.emplace(key, row.at("value")).second) << key << " is there twice";
    if (key.starts_with("spearman union")) ++pairs;
  }
  EXPECT_EQ(pairs, 77);

  const std::string text = ReadFile(*study / "figures.csv");
  CsvReader published(text, ',', "figures.csv");
  published.Next();
  int figures = 0;
  for (; const std::optional<CsvRecord> record = published.Next(); ++figures) {
    const std::vector<CsvValue>& row = record->fields;
    const std::string key = KeyOf(row[0].text, row[1].text, row[2].text, row[3].text);
    const std::string& value = ours.at(key);
    if (row[4].text.empty() || key.find("methods") != std::string::npos) {
      EXPECT_EQ(value, row[4].text) << key;
    } else {
      const double tolerance = key.starts_with("wrbo") ? 0.0005 + 1e-12 : 1e-6;
      EXPECT_NEAR(std::stod(value), std::stod(row[4].text), tolerance) << key;
    }
  }
  EXPECT_EQ(figures, 748);
}

TEST_F(Stats, PersistenceAndPrecisionChangeTheFigures) {
  WriteGinFolder("aJFR8CPU", {{60, 40}, {40, 60}});
  Output({"import", "."});
  // Two methods that swap places overlap by p.
  const CsvRow wrbo = {{"statistic", "wrbo_within_median"}, {"set", "union"}};
  EXPECT_NEAR(std::stod(ValueWhere(Csv({"stats"}), wrbo)), 0.9, 1e-12);
  EXPECT_NEAR(std::stod(ValueWhere(Csv({"stats", "--persistence", "0.5"}), wrbo)), 0.5, 1e-12);
  // With a deviation of 0.1414, 10 repeats give 0.1012 and 11 give 0.0950.
  EXPECT_EQ(
      ValueWhere(Csv({"stats", "--precision", "0.1"}), {{"statistic", "more_repeats_needed"}}),
      "9");
  for (const char* bad : {"0", "1", "nan", "0.9x"}) {
    EXPECT_THAT(Refusal({"stats", "--persistence", bad}), HasSubstr("--persistence"));
  }
}

TEST_F(Stats, AnUndefinedFigureHasItsReasonInEveryFormat) {
  WriteGinFolder("aJFR8CPU", {{2, 1}});
  Output({"import", "."});
  for (const char* format : {"table", "markdown", "latex", "csv"}) {
    EXPECT_THAT(Output({"stats", "--format", format}),
                HasSubstr("undefined: it needs at least 2 repeats"));
  }
  int undefined = 0;
  for (const auto& row : nlohmann::json::parse(Output({"stats", "--format", "json"}))) {
    const bool explained = row.at("note").get<std::string>().starts_with("undefined: ");
    EXPECT_EQ(row.at("value").is_null(), explained) << row;
    undefined += explained ? 1 : 0;
  }
  EXPECT_GT(undefined, 20);
}

TEST_F(Stats, PairsStayWithinAProject) {
  for (const char* folder : {"aJFR8CPU", "aJFR8Memory", "bJFR8CPU"})
    WriteGinFolder(folder, {{2, 1}, {3, 1}});
  Output({"import", "."});
  std::set<std::string> others;
  for (const CsvRow& row : Csv({"stats"})) others.insert(row.at("other"));
  EXPECT_THAT(others, ::testing::ElementsAre("", "a/jfr/8/memory"));
  EXPECT_THAT(Output({"stats", "--all"}), HasSubstr("CPU against memory"));
  EXPECT_THAT(Output({"stats", "b"}), AllOf(HasSubstr("b/jfr/8/cpu"), Not(HasSubstr("a/jfr"))));
  EXPECT_THAT(Refusal({"stats", "shop"}), HasSubstr("no project \"shop\""));
}

TEST_F(Stats, IsAScreenfulThatStartsWithTheAnswer) {
  for (int jdk = 1; jdk <= 23; ++jdk)
    WriteGinFolder(fmt::format("aJFR{}CPU", jdk), {{90, 20}, {80, 30}});
  Output({"import", "."});
  const std::string brief = Output({"stats"});
  EXPECT_THAT(
      brief,
      AllOf(StartsWith("All 23 cells are stable but not known to be true. In 253 of 253 pairs"),
            HasSubstr("3 cells not shown")));
  EXPECT_LE(Lines(brief).size(), 30);
  EXPECT_THAT(Output({"stats", "--precision", "0.002"}), HasSubstr("for a margin of 0.2%"));
}

TEST_F(Stats, AnIntervalStandsBesideItsFigure) {
  WriteGinFolder("aJFR8CPU", {{2, 1}, {3, 1}, {4, 1}});
  Output({"import", "."});
  EXPECT_THAT(Output({"stats", "--format", "markdown"}),
              AllOf(HasSubstr("| cell | union | IQR | 95% interval | median |"),
                    HasSubstr("| a/jfr/8/cpu | 1.000 | 0.000 | approx. 1.00 to 1.00 | 1.000 |")));
}

TEST_F(Stats, AStableImportedCellIsNotRecommended) {
  WriteGinFolder("clearJFR8CPU", {{90, 20}, {80, 30}});
  Output({"import", "."});
  EXPECT_THAT(Output({"stats"}),
              AllOf(HasSubstr("may all be biased"), Not(HasSubstr("use the ranking"))));
  EXPECT_THAT(Output({"stats", "--format", "csv"}),
              HasSubstr("verdict_biased,union,clear/jfr/8/cpu,,,undefined"));
}

TEST_F(Stats, WhatAMemoryCellCannotTellIsSaidWhereverItShows) {
  for (const char* folder : {"aJFR8CPU", "aJFR8Memory"}) WriteGinFolder(folder, {{2, 1}, {3, 1}});
  Output({"import", "."});
  EXPECT_THAT(Output({"stats", "--format", "markdown"}),
              HasSubstr("Undefined for a/jfr/8/memory: memory events are not independent draws"));
  for (const char* format : {"markdown", "csv"}) {
    EXPECT_THAT(Output({"stats", "--format", format}), HasSubstr("may be bytes"));
  }
  EXPECT_THAT(Output({"compare", "a/jfr/8/cpu", "a/jfr/8/memory", "--format", "markdown"}),
              AllOf(HasSubstr("does not compare cost: the cells' weights are in different units"),
                    HasSubstr("3.50 samples in the first and 3.50 counts in the second")));
}

TEST_F(Stats, CountsThatMayBeBytesAreNotSaidToVaryBetweenRuns) {
  WriteGinFolder("aJFR8Memory", {{9000, 10, 500}, {10, 9000, 500}, {500, 10, 9000}});
  Output({"import", "."});
  EXPECT_THAT(Output({"stats", "--all"}),
              AllOf(HasSubstr("not stable"), Not(HasSubstr("varies between runs"))));
}

TEST_F(Stats, NamesStayTextInEveryFormat) {
  WriteGinFolder("runs", {{2, 1}, {3, 1}});
  Output({"import", "runs", "--cell", "=a_b|<i>&\\x{%$/jfr/8/cpu"});
  EXPECT_THAT(Output({"stats", "--format", "markdown"}),
              HasSubstr(R"(| =a\_b\|&lt;i&gt;&amp;\\x{%\$/jfr/8/cpu |)"));
  EXPECT_THAT(
      Output({"stats", "--format", "latex"}),
      HasSubstr(R"(=a\_b\textbar{}\textless{}i\textgreater{}\&\textbackslash{}x\{\%\$/jfr)"));
  EXPECT_THAT(Csv({"stats"}).at(0).at("cell"), StartsWith("'=a_b"));
}

TEST_F(Stats, ShowsClassLoadingAndWarnsWhereItDominates) {
  Profile profile = testing::SmallProfile();
  profile.methods[2] = {"java.lang.ClassLoader", "loadClass", "()V",
                        "java.lang.ClassLoader.loadClass()"};
  AddMeasuredCell("a/jfr/8/cpu", {profile, profile});
  EXPECT_DOUBLE_EQ(std::stod(ValueWhere(Csv({"stats"}), {{"statistic", "class_loading_share"}})),
                   4.0 / 7);
  const Captured stats = Hotgrid({"stats", "--all"});
  EXPECT_THAT(stats.output, HasSubstr("57.1%"));
  EXPECT_THAT(stats.errors, HasSubstr("57.1% of its profile is class loading"));
  EXPECT_THAT(Hotgrid({"top", "a/jfr/8/cpu"}).errors,
              HasSubstr("57.1% of its profile is class loading"));
}

TEST_F(Compare, FindsWhatAFixChangedAcrossProjects) {
  WriteGinFolder(
      "slowJFR8CPU",
      {{600, 300, 100}, {610, 290, 100}, {590, 305, 105}, {605, 302, 93}, {595, 303, 102}});
  WriteGinFolder("fixedJFR8CPU",
                 {{50, 400, 50}, {55, 397, 48}, {45, 402, 53}, {52, 396, 52}, {48, 405, 47}});
  Output({"import", "."});
  const std::vector<std::string> command = {"compare", "slow/jfr/8/cpu", "fixed/jfr/8/cpu"};
  const std::vector<CsvRow> rows = Csv(command);
  const auto figure = [&](const std::string& statistic, const std::string& method) {
    return std::stod(ValueWhere(rows, {{"statistic", statistic}, {"method", method}}));
  };
  EXPECT_NEAR(figure("share_change", "a.B.m0()"), -0.5, 1e-12);
  EXPECT_LT(figure("share_change_p_holm", "a.B.m0()"), 1e-6);
  EXPECT_GT(figure("share_change_p_holm", "a.B.m2()"), 0.9);
  EXPECT_EQ(figure("total_weight_other", ""), 500);
  // 2 of the 252 ways to deal out the repeats are as extreme.
  EXPECT_NEAR(figure("permutation_p", ""), 2.0 / 252, 0.003);
  EXPECT_THAT(Output(command), AllOf(HasSubstr("The rankings differ by more than noise"),
                                     ::testing::ContainsRegex("m0.. +fell [^\n]* 60.0% to 10.0%"),
                                     ::testing::ContainsRegex("m2.. +fell [^\n]* 10.0% to 10.0%")));
  EXPECT_THAT(Refusal({"compare", "slow/jfr/8/cpu", "slow/jfr/9/cpu"}),
              HasSubstr("slow/jfr/9/cpu"));
}

TEST_F(Compare, AChangeThatCannotBeTestedIsNotCalledNoise) {
  WriteGinFolder("aJFR8CPU", {{60, 40}});
  WriteGinFolder("aJFR9CPU", {{10, 90}});
  Output({"import", "."});
  EXPECT_THAT(Output({"compare", "a/jfr/8/cpu", "a/jfr/9/cpu"}),
              AllOf(HasSubstr("2 could not be tested"), Not(HasSubstr("within noise"))));
}

TEST_F(Compare, NamesTheConfounders) {
  const std::vector<Profile> repeats(2, testing::SmallProfile());
  AddMeasuredCell("a/jfr/8/cpu", repeats);
  AddMeasuredCell("a/jfr/9/cpu", repeats);
  AddMeasuredCell("a/jfr/17/cpu", repeats,
                  {"lab2", "decade", 4, proto::Workload::ISOLATION_METHOD});
  EXPECT_THAT(Output({"compare", "a/jfr/8/cpu", "a/jfr/9/cpu"}),
              AllOf(HasSubstr("repeats are too few"), Not(HasSubstr("Not like for like"))));
  const auto notice = HasSubstr(
      "different machines (lab1 and lab2); different commits (c0ffee and decade); "
      "different isolation (suite and method); different forks (1 and 4)");
  EXPECT_THAT(Output({"compare", "a/jfr/8/cpu", "a/jfr/17/cpu", "--format", "markdown"}), notice);
  EXPECT_THAT(Output({"stats", "--format", "markdown"}), notice);
  EXPECT_THAT(Output({"stats", "--format", "csv"}), notice);
}

}  // namespace
}  // namespace hotgrid
