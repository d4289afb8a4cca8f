#include "common/profile/java_names.h"
#include "common/text.h"
#include "tests/common/profile/recordings.h"
#include "tests/support/environment.h"

// The JFR reader against the tables that other readers made of public recordings.

namespace hotgrid {
namespace {

using TsvRow = std::vector<std::string>;

// Without the header.
std::vector<TsvRow> ReadTsv(const fs::path& file) {
  std::vector<TsvRow> rows;
  const std::string text = ReadFile(file);
  for (const std::string_view line : Lines(text)) {
    const std::vector<std::string_view> fields = Split(line, '\t');
    rows.emplace_back(fields.begin(), fields.end());
  }
  rows.erase(rows.begin());
  return rows;
}

// The tables spell a generated class as it was recorded.
std::string StableMethod(std::string_view method) {
  const size_t dot = method.rfind('.');
  const std::string stable = StableClassName(method.substr(0, dot));
  return IsGeneratedClass(stable) ? stable + std::string(method.substr(dot)) : std::string(method);
}

// "*" is the total.
testing::Weights SamplesByTopFrame(const Profile& profile) {
  testing::Weights counts = {{"*", profile.Total().samples}};
  for (const Stack& stack : profile.stacks) {
    const Method& top = profile.MethodAt(stack.frames[0]);
    counts[top.class_name.empty() ? top.name : top.class_name + "." + top.name] +=
        stack.tally.samples;
  }
  for (const auto& [reason, tally] : profile.dropped) counts["[" + reason + "]"] += tally.samples;
  return counts;
}

// The row has the file, the event, its events, no_stack, truncated, hidden_top and weight.
void ExpectTotals(const Recorded& recorded, const TsvRow& row) {
  uint64_t truncated = 0;
  for (const Stack& stack : recorded.profile.stacks) {
    if (stack.truncated) truncated += stack.tally.samples;
  }
  const Tally total = recorded.profile.Total();
  EXPECT_EQ(std::to_string(total.samples), row[2]);
  EXPECT_EQ(std::to_string(truncated), row[4]);
  // Each wait is rounded from ticks to a nanosecond.
  EXPECT_NEAR(total.weight, std::stod(row[6]),
              recorded.metric == Metric::kLock ? total.samples : 0);
}

TEST(PublicRecordings, MatchAllTheirTables) {
  const auto folder = testing::SharedPath("jfr");
  REQUIRE_SHARED(folder);
  const std::vector<TsvRow> totals = ReadTsv(*folder / "totals.tsv");
  size_t files = 0;
  size_t compared_totals = 0;
  for (const TsvRow& entry : ReadTsv(*folder / "manifest.tsv")) {
    SCOPED_TRACE(entry[0]);
    const fs::path file = *folder / entry[0];
    ++files;
    std::map<std::string, testing::Weights> expected;
    const std::string stem = entry[0].substr(0, entry[0].find(".jfr"));
    for (const TsvRow& row : ReadTsv(*folder / (stem + ".expected.tsv"))) {
      expected[row[0]][StableMethod(row[1])] += std::stoull(row[2]);
    }
    for (const auto& [event, counts] : expected) {
      SCOPED_TRACE(event);
      const Recorded recorded = ReadRecording(file, {.event = event});
      EXPECT_EQ(SamplesByTopFrame(recorded.profile), counts);
      for (const TsvRow& row : totals) {
        if (row[0] != entry[0] || row[1] != event) continue;
        ExpectTotals(recorded, row);
        ++compared_totals;
      }
    }
    for (const std::string event :
         {"ExecutionSample", "ObjectAllocationInNewTLAB", "ObjectAllocationOutsideTLAB",
          "ObjectAllocationSample", "JavaMonitorEnter"}) {
      if (expected.contains(event)) continue;
      EXPECT_THAT(testing::ErrorOf([&] { ReadRecording(file, {.event = event}); }),
                  ::testing::HasSubstr("it has no samples"));
    }
  }
  EXPECT_GE(files, 16U);
  EXPECT_EQ(compared_totals, totals.size());
}

TEST(PublicRecordings, BothOfAsyncProfilersWallClocksGiveWall) {
  const auto folder = testing::SharedPath("jfr");
  REQUIRE_SHARED(folder);
  for (const auto& [name, total] : std::map<std::string, Tally>{
           {"grafana-wall.jfr.gz", {1780, 26246}}, {"jfrs-profiler-wall.jfr", {8836, 8836}}}) {
    const Recorded recorded = ReadRecording(*folder / name, {});
    EXPECT_EQ(recorded.metric, Metric::kWall) << name;
    EXPECT_EQ(recorded.profile.Total(), total) << name;
  }
}

}  // namespace
}  // namespace hotgrid
