#include "worker/profilers/gc_log.h"

#include <fmt/ranges.h>

#include "tests/support/environment.h"
#include "tests/worker/profilers/profiled.h"

namespace hotgrid {
namespace {

// A JDK and a collector.
using Collecting = std::pair<int, std::string>;

class GcLog : public ::testing::TestWithParam<Collecting> {};

// JFR starts after the log does and ends before it, so this looks at what the program asks for.
TEST_P(GcLog, HasWhatJfrRecordsOfTheSameJvm) {
  const auto& [major, collector] = GetParam();
  const auto jdk = testing::FindJdk(major);
  REQUIRE_AVAILABLE(jdk, "the JDK");
  const TemporaryFolder logs;
  const testing::Profiled profiled(*jdk, testing::ProfilerSettings("jfr", Metric::kLock),
                                   "tests/worker/profilers/java");
  profiled.Run(fmt::format("java -Xmx200m -XX:+Use{}GC {} Ending churn", collector,
                           fmt::join(GcLogOptions(logs.path(), major), " ")));

  const auto kinds = [](const std::vector<Collection>& all) {
    std::map<std::string, size_t> counts;
    for (const Collection& one : all) ++counts[one.collector + ": " + one.cause];
    return counts;
  };
  const std::vector<Collection> logged = ReadGcLogs(logs.path(), 1).value();
  const auto in_log = kinds(logged);
  const auto in_jfr = kinds(profiled.recording().Read().collections.value());
  EXPECT_GE(in_jfr.size(), 2U);
  for (const auto& [kind, count] : in_jfr) {
    ASSERT_THAT(in_log, ::testing::Contains(::testing::Key(kind)));
    EXPECT_NEAR(in_log.at(kind), count, kind.ends_with("System.gc()") ? 0 : 2) << kind;
  }
  for (const Collection& one : logged) {
    if (one.cause != "System.gc()") continue;
    EXPECT_GT(one.longest_pause_ns, 0U);
    EXPECT_LE(one.longest_pause_ns, one.pause_ns);
    EXPECT_LE(one.pause_ns, one.duration_ns);
  }
  EXPECT_FALSE(ReadGcLogs(logs.path(), 2)) << "one JVM's collections would pass for both";
}

INSTANTIATE_TEST_SUITE_P(Of, GcLog,
                         ::testing::Values(Collecting(8, "Parallel"), Collecting(8, "G1"),
                                           Collecting(17, "G1"), Collecting(17, "Z"),
                                           Collecting(21, "Serial"), Collecting(25, "Z")),
                         [](const auto& test) {
                           return test.param.second + "On" + std::to_string(test.param.first);
                         });

TEST(GcLogText, AConcurrentCycleSpansOtherCollectionsAndSumsItsOwnPauses) {
  EXPECT_THAT(ParseGcLog("[1000000ns] Using G1\n"
                         "[2000000ns] GC(6) Concurrent Mark Cycle\n"
                         "[4000000ns] GC(6) Pause Remark 67M->67M(100M) 0,250ms\n"
                         "[5000000ns] GC(7)   Other: 0.8ms\n"
                         "[6000000ns] GC(7) Pause Young (Prepare Mixed) (G1 Evacuation Pause) "
                         "84M->82M(100M) 2.000ms\n"
                         "[7000000ns] GC(6) Pause Cleanup 73M->73M(100M) 0.050ms\n"
                         "[9000000ns] GC(6) Concurrent Mark Cycle 7.000ms\n"),
              ::testing::ElementsAre(
                  Collection{"G1Old", "Concurrent GC", 7'000'000, 300'000, 250'000},
                  Collection{"G1New", "G1 Evacuation Pause", 2'000'000, 2'000'000, 2'000'000}));
}

}  // namespace
}  // namespace hotgrid
