#include "tests/coordinator/commands/workspace.h"

namespace hotgrid {
namespace {

class Scoring : public Workspace {
 protected:
  // Each repeat has two forks, one point below and above its value.
  void AddScoredCell(const std::string& name, const std::vector<double>& values) const {
    Circumstances circumstances{.forks = 2};
    for (const double value : values) {
      proto::Repeat& repeat = circumstances.details.emplace_back();
      repeat.set_seconds(2 * value);
      for (const uint32_t fork : {1, 2}) {
        proto::Score& score = *repeat.add_scores();
        score.set_fork(fork);
        score.set_benchmark("=a.B.sort");
        score.set_value(fork == 1 ? value - 1 : value + 1);
        score.set_error(fork);
        score.set_unit("us/op");
      }
      proto::Collections& collections = *repeat.mutable_collections();
      if (value == values.front()) continue;
      collections.add_all()->set_pause_ns(3'000'000'000);
      collections.mutable_all(0)->set_longest_pause_ns(2'000'000'000);
    }
    AddMeasuredCell(name, std::vector(values.size(), Profile{"samples"}), circumstances);
  }
};

TEST_F(Scoring, ARepeatIsTheMeanOfItsForksAndACellTheMeanOfItsRepeats) {
  AddScoredCell("p/jfr/17/cpu", {9, 10, 11});
  const CsvRow row = Csv({"scores"}).at(0);
  EXPECT_EQ(row.at("benchmark"), "'=a.B.sort");
  EXPECT_EQ(row.at("repeats"), "3");
  EXPECT_EQ(row.at("score"), "10");
  EXPECT_EQ(row.at("error"), "1.5");
  EXPECT_NEAR(std::stod(row.at("high")), 12.484138, 1e-5);
}

TEST_F(Scoring, CompareGivesTheRatioOfScoresAndOfTimes) {
  AddScoredCell("p/jfr/17/cpu", {2, 4, 8});
  AddScoredCell("p/jfr/17/cpu/slow", {32, 64, 128});
  const std::vector<CsvRow> rows = Csv({"compare", "p/jfr/17/cpu", "p/jfr/17/cpu/slow"});
  for (const char* name : {"'=a.B.sort (us/op)", "[elapsed time] (s)"}) {
    EXPECT_NEAR(std::stod(ValueWhere(rows, {{"statistic", "score_ratio"}, {"method", name}})), 16,
                1e-9);
    EXPECT_NEAR(std::stod(ValueWhere(rows, {{"statistic", "score_cell"}, {"method", name}})),
                14.0 / 3, 1e-9);
  }
  EXPECT_THAT(
      Output({"compare", "p/jfr/17/cpu", "p/jfr/17/cpu/slow"}),
      ::testing::ContainsRegex("=a.B.sort .us/op. +rose [^\n]* 16.000 +3.324 to 77.0[01]. +0.016"));
}

TEST_F(Scoring, ARepeatWithoutACollectionCountsInTheirMean) {
  AddScoredCell("p/jfr/17/cpu", {1, 2, 3, 4});
  const std::vector<CsvRow> rows = Csv({"stats"});
  EXPECT_EQ(ValueWhere(rows, {{"statistic", "collections_per_repeat"}}), "0.75");
  EXPECT_EQ(ValueWhere(rows, {{"statistic", "pause_seconds_per_repeat"}}), "2.25");
  EXPECT_EQ(ValueWhere(rows, {{"statistic", "longest_pause_seconds"}}), "2");
}

}  // namespace
}  // namespace hotgrid
