#include "worker/workload/scores.h"

#include "tests/support/encodings.h"
#include "tests/support/environment.h"
#include "tests/support/message_text.h"
#include "worker/workload/jmh.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> Described(const std::vector<proto::Score>& scores) {
  std::vector<std::string> texts;
  for (const proto::Score& score : scores) texts.push_back(testing::FieldsOf(score));
  return texts;
}

TEST(Scores, ACommandsLinesAreReadOrRefusedByNumber) {
  EXPECT_THAT(Described(ParseScoreLines("load time\t1.5E-1\ts\r\n\nrows\t-3\t")),
              ElementsAre(R"(benchmark: "load time" value: 0.15 unit: "s")",
                          R"(benchmark: "rows" value: -3)"));
  for (const std::string line : {"a 1 s", "a\t1,5\ts", "a\tnan\ts", "\t1\ts", "a\t1", "a\t2\ts"}) {
    EXPECT_THAT(testing::ErrorOf([&] { ParseScoreLines("a\t1\ts\n" + line); }),
                HasSubstr("line 2 of"));
  }
}

TEST(Scores, EverySavedFormGivesTheSameScores) {
  const std::string text = "load\t1\tµs\nrows\t2\t\n";
  for (const auto& [form, bytes] : testing::SavedFormsOf(text)) {
    EXPECT_EQ(Described(ParseScoreLines(bytes)), Described(ParseScoreLines(text))) << form;
  }
  EXPECT_THAT(testing::ErrorOf([] { ParseScoreLines("a\t1\t\xB5s\n"); }),
              HasSubstr("$HOTGRID_SCORES:1:5: this is not UTF-8"));
}

TEST(Scores, JmhsHaveTheirParametersErrorsAndSecondaryResults) {
  std::vector<std::string> warnings;
  const auto parse = [&](std::string_view json) {
    return ParseJmhScores(json, [&](const std::string& warning) { warnings.push_back(warning); });
  };
  constexpr std::string_view kJson = R"([{
    "benchmark": "a.B.sort", "mode": "thrpt", "threads": 2, "forks": 1,
    "params": {"size": "9", "kind": "x"},
    "primaryMetric": {"score": 12.5, "scoreError": 0.25, "scoreUnit": "ops/s"},
    "secondaryMetrics": {"gc.count": {"score": 3, "scoreError": "NaN", "scoreUnit": "counts"},
                         "stack": {"score": "NaN", "scoreError": "NaN", "scoreUnit": "---"}}}])";
  EXPECT_THAT(
      Described(parse(kJson)),
      ElementsAre(
          R"(benchmark: "a.B.sort [kind=x, size=9]" value: 12.5 unit: "ops/s" mode: "thrpt" threads: 2 error: 0.25)",
          R"(benchmark: "a.B.sort [kind=x, size=9]:gc.count" value: 3 unit: "counts" mode: "thrpt" threads: 2)"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no number for a.B.sort [kind=x, size=9]:stack")));

  EXPECT_THAT(testing::ErrorOf([&] { parse(kJson.substr(0, 200)); }), HasSubstr("cannot be read"));
  EXPECT_THAT(testing::ErrorOf([&] { parse(R"([{"benchmark": "a"}])"); }),
              HasSubstr("cannot be read"));
  EXPECT_THAT(testing::ErrorOf([&] { parse(R"([{"benchmark": "a", "forks": 0}])"); }),
              HasSubstr("did not fork for a"));
  EXPECT_THAT(testing::ErrorOf([&] { parse(""); }), HasSubstr("no score"));
}

}  // namespace
}  // namespace hotgrid
