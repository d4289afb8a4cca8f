// Against other people's results: the study's figures, and the test vectors of tie-aware overlap.

#include <map>

#include "common/csv.h"
#include "common/text.h"
#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/exchange/gin_csv.h"
#include "coordinator/exchange/gin_files.h"
#include "tests/support/environment.h"

namespace hotgrid::analysis {
namespace {

// "a (b c) d" has b and c tied.
RankedList ParseTied(const std::string& text, Names& names) {
  RankedList list;
  uint64_t weight = text.size();
  bool tied = false;
  for (std::string_view item : Split(text, ' ')) {
    if (!tied) --weight;
    tied = (tied || item.starts_with('(')) && !item.ends_with(')');
    std::string name(item);
    std::erase_if(name, [](char c) { return c == '(' || c == ')'; });
    list.methods.push_back(names.Add(name));
    list.weights.push_back(weight);
  }
  return list;
}

TEST(Published, TieAwareOverlapMatchesEveryVector) {
  const std::optional<fs::path> path = testing::SharedPath("rbo/vectors.csv");
  REQUIRE_SHARED(path);
  const std::string text = ReadFile(*path);
  CsvReader reader(text, ',', "vectors.csv");
  constexpr size_t kExpected = 11;
  ASSERT_EQ(reader.Next()->fields[kExpected].text, "b.ext");
  int vectors = 0;
  for (; const std::optional<CsvRecord> row = reader.Next(); ++vectors) {
    Names names;
    const RankedList x = ParseTied(row->fields[0].text, names);
    const RankedList y = ParseTied(row->fields[1].text, names);
    EXPECT_NEAR(OverlapsOf(PairsBetween(1, 1), {x}, {y}, Measure::kTieAware,
                           std::stod(row->fields[2].text))[0]
                    .value,
                std::stod(row->fields[kExpected].text), 1e-9)
        << "line " << row->line;
  }
  EXPECT_EQ(vectors, 1000);
}

class Study : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_SHARED(testing::SharedPath("study/runs")); }

  static Cell Load(const std::string& folder) {
    const GinCellFiles files =
        FindGinFiles({*testing::SharedPath("study/runs") / folder}, std::nullopt).cells.at(0);
    Cell cell{.name = files.cell.Text(), .metric = files.cell.metric};
    for (const auto& [number, path] : files.repeats) {
      cell.AddRepeat(ReadGinCsv(ReadFile(path), folder).ranking);
    }
    return cell;
  }
};

TEST_F(Study, TestsOfCommonMethodsAreAsPublished) {
  const Cell jfr = Load("jcodecJFR8CPU");
  const Cell hprof = Load("jcodecHPROF8CPU");
  const Agreement agreement = AgreementOf(Side(jfr), Side(hprof), kStudyPersistence);
  EXPECT_EQ(agreement.tests->median, 2);
  EXPECT_EQ(agreement.tests->iqr, 7);
  EXPECT_NEAR(agreement.tests->mean, 5.6, 0.005);
  EXPECT_EQ(agreement.other_tests->median, 2);
  EXPECT_EQ(agreement.other_tests->iqr, 5);
  EXPECT_NEAR(agreement.other_tests->mean, 4.87, 0.005);
}

TEST_F(Study, SamplingBaselinesMatchAnIndependentComputation) {
  // Each side is the mean of a few rounds, and a round has a standard deviation of 0.02.
  constexpr double kBothErrors = 0.035;
  const std::map<std::string, std::pair<double, double>> expected = {
      {"gsonJFR17CPU", {0.37, 0.73}},
      {"gsonJFR8CPU", {0.47, 0.77}},
      {"jcodecJFR8CPU", {0.83, 0.95}},
      {"jcodecHPROF8CPU", {0.79, 0.93}}};
  for (const auto& [folder, baselines] : expected) {
    const Consistency result = ConsistencyOf(Load(folder), {});
    EXPECT_NEAR(*result.baseline, baselines.first, kBothErrors) << folder;
    EXPECT_NEAR(*result.baseline_at_ten_times, baselines.second, kBothErrors) << folder;
  }
}

TEST_F(Study, VerdictsTellTooFewSamplesFromRealVariation) {
  EXPECT_EQ(*ConsistencyOf(Load("gsonJFR17CPU"), {}).verdict, Verdict::kShortOfSamples);
  EXPECT_EQ(*ConsistencyOf(Load("disruptorHPROF8CPU"), {}).verdict, Verdict::kVariesBetweenRuns);
  EXPECT_EQ(*ConsistencyOf(Load("disruptorHPROF8Memory"), {}).verdict, Verdict::kStable);
}

}  // namespace
}  // namespace hotgrid::analysis
