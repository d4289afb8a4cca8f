#include <nlohmann/json.hpp>

#include "common/profile/java_names.h"
#include "common/text.h"
#include "tests/common/profile/recordings.h"
#include "tests/support/environment.h"
#include "tests/support/java_program.h"

// The JFR reader against other readers: the JDK's own, and the tables of public recordings.

namespace hotgrid {
namespace {

using ::testing::HasSubstr;
using Json = nlohmann::json;

constexpr size_t kComparedFrames = 4;

// Samples and weight, by the top frames of the stack.
using Sums = std::map<std::string, std::pair<uint64_t, uint64_t>>;

std::string Spell(const Method& method, int64_t line) {
  return method.class_name + "." + method.name + method.descriptor + ":" +
         std::to_string(std::max<int64_t>(line, 0)) + " ";
}

Sums SumsOf(const Profile& profile) {
  Sums sums;
  const auto add = [&](const std::string& frames, Tally tally) {
    sums[frames].first += tally.samples;
    sums[frames].second += tally.weight;
  };
  for (const Stack& stack : profile.stacks) {
    std::string frames;
    for (size_t i = 0; i < std::min(stack.frames.size(), kComparedFrames); ++i) {
      frames += Spell(profile.MethodAt(stack.frames[i]), profile.frames[stack.frames[i]].line);
    }
    add(frames, stack.tally);
  }
  for (const auto& [reason, tally] : profile.dropped) add("", tally);
  return sums;
}

Sums SumsOfJfrTool(const fs::path& jdk, const fs::path& file, const std::string& events) {
  Json printed = Json::parse(testing::OutputOf(
      {{jdk / "bin/jfr", "-J-XX:TieredStopAtLevel=1", "print", "--json", "--stack-depth",
        std::to_string(kComparedFrames), "--events", events, file}}));
  Sums sums;
  for (Json& event : printed["recording"]["events"]) {
    Json& values = event["values"];
    std::string frames;
    for (Json& frame : values["stackTrace"]["frames"]) {
      Json& method = frame["method"];
      frames += Spell({StableClassName(method["type"]["name"].get<std::string>()), method["name"],
                       method["descriptor"]},
                      frame["lineNumber"]);
    }
    sums[frames].first += 1;
    sums[frames].second += values.value("tlabSize", values.value("allocationSize", uint64_t{1}));
  }
  return sums;
}

// With the JDK's own settings, so that the file has every usual kind of event and constant.
fs::path Record(const testing::JavaProgram& program, const std::string& options,
                const std::string& main) {
  const fs::path file = program.classes() / (main + ".jfr");
  testing::OutputOf(program.Java(
      {"-XX:StartFlightRecording=settings=profile,filename=" + file.native() + options, main}));
  return file;
}

class JfrOfJdk : public ::testing::TestWithParam<int> {};

TEST_P(JfrOfJdk, CountsEqualThoseOfItsOwnTool) {
  const auto jdk = testing::JdkHome(GetParam());
  REQUIRE_AVAILABLE(jdk, "the JDK");
  const testing::JavaProgram program(*jdk, "tests/fixtures/planted");

  const fs::path cpu = Record(program, "", "planted.Cpu");
  EXPECT_EQ(SumsOf(ReadRecording(cpu, Metric::kCpu).profile),
            SumsOfJfrTool(*jdk, cpu, "jdk.ExecutionSample"));

  const std::string tlabs =
      ",jdk.ObjectAllocationInNewTLAB#enabled=true,jdk.ObjectAllocationOutsideTLAB#enabled=true";
  const fs::path memory = Record(program, GetParam() >= 17 ? tlabs : "", "planted.Memory");
  EXPECT_EQ(
      SumsOf(ReadRecording(memory, Metric::kMemory).profile),
      SumsOfJfrTool(*jdk, memory, "jdk.ObjectAllocationInNewTLAB,jdk.ObjectAllocationOutsideTLAB"));
}

INSTANTIATE_TEST_SUITE_P(Jdk, JfrOfJdk, ::testing::Values(8, 17, 21),
                         ::testing::PrintToStringParamName());

TEST(RealJfr, DamageNeverPassesForAWholeProfile) {
  const auto jdk = testing::JdkHome(17);
  REQUIRE_AVAILABLE(jdk, "JDK 17");
  const testing::JavaProgram program(*jdk, "tests/fixtures/planted");
  const std::string whole = ReadFile(Record(program, "", "planted.Cpu"));
  for (size_t size = 1; size < whole.size(); size += 997) {
    ASSERT_THAT(testing::RefusalOf(whole.substr(0, size)), HasSubstr("cut off")) << size;
  }
  // The format has no checksum. Damage can change a name, or the type of the events that it
  // touches, but must not hide the rest.
  const uint64_t samples = testing::ReadContent(whole).profile.Total().samples;
  const int refused = testing::RefusedCorruptions(whole, 400, [&](const std::string& content) {
    const Recorded recorded = testing::ReadContent(content, {.metric = Metric::kCpu});
    if (recorded.incomplete) return;
    EXPECT_GE(recorded.profile.Total().samples, samples * 9 / 10);
  });
  EXPECT_GT(refused, 40);
}

// The tables spell a generated class as it was recorded.
std::string StableMethod(std::string_view method) {
  const size_t dot = method.rfind('.');
  const std::string stable = StableClassName(method.substr(0, dot));
  return IsGeneratedClass(stable) ? stable + std::string(method.substr(dot)) : std::string(method);
}

testing::Weights ExpectedByTopFrame(const fs::path& table, std::string_view event) {
  testing::Weights counts;
  const std::string text = ReadFile(table);
  for (const std::string_view line : Lines(text)) {
    const std::vector<std::string_view> row = Split(line, '\t');
    if (row[0].ends_with(event) && row[1] != "*") {
      counts[StableMethod(row[1])] += *ParseNumber<uint64_t>(row[2]);
    }
  }
  return counts;
}

uint64_t ExpectedWeight(const fs::path& file, std::string_view event) {
  uint64_t weight = 0;
  const std::string text = ReadFile(file.parent_path() / "totals.tsv");
  for (const std::string_view line : Lines(text)) {
    const std::vector<std::string_view> row = Split(line, '\t');
    if (row[0] == file.filename() && row[1].ends_with(event)) {
      weight += *ParseNumber<uint64_t>(row.back());
    }
  }
  return weight;
}

testing::Weights SamplesByTopFrame(const Profile& profile) {
  testing::Weights counts;
  for (const Stack& stack : profile.stacks) {
    const Method& top = profile.MethodAt(stack.frames[0]);
    counts[top.class_name.empty() ? top.name : top.class_name + "." + top.name] +=
        stack.tally.samples;
  }
  for (const auto& [reason, tally] : profile.dropped) counts["[" + reason + "]"] += tally.samples;
  return counts;
}

TEST(RealJfr, PublicRecordingsMatchTheirTables) {
  const auto folder = testing::SharedPath("jfr");
  REQUIRE_SHARED(folder);
  int compared = 0;
  const std::string manifest = ReadFile(*folder / "manifest.tsv");
  for (const std::string_view line : Lines(manifest)) {
    const std::vector<std::string_view> row = Split(line, '\t');
    if (row[0] == "file") continue;
    SCOPED_TRACE(row[0]);
    const fs::path file = *folder / row[0];
    if (row[5] == "0.9") {
      EXPECT_THAT(testing::ErrorOf([&] { ReadRecording(file, {}); }), HasSubstr("format 0.9"));
      continue;
    }
    const fs::path table = *folder / row[0].substr(0, row[0].find(".jfr")) += ".expected.tsv";
    for (const auto& [metric, event] :
         {std::pair(Metric::kCpu, "ExecutionSample"), std::pair(Metric::kMemory, "TLAB")}) {
      const testing::Weights expected = ExpectedByTopFrame(table, event);
      if (expected.empty()) continue;
      const Recorded recorded = ReadRecording(file, metric);
      EXPECT_EQ(SamplesByTopFrame(recorded.profile), expected);
      // Two files have no totals.
      if (const uint64_t weight = ExpectedWeight(file, event)) {
        EXPECT_EQ(recorded.profile.Total().weight, weight);
      }
      ++compared;
    }
  }
  EXPECT_GE(compared, 12);
}

}  // namespace
}  // namespace hotgrid
