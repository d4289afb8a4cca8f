#include "tests/support/environment.h"
#include "tests/worker/profilers/profiled.h"

namespace hotgrid {
namespace {

// A profiler and a JDK.
using ProfilerOnJdk = std::pair<std::string, int>;

class OwnOutput : public ::testing::TestWithParam<ProfilerOnJdk> {};

TEST_P(OwnOutput, IsWhatTheCommandPrintsWithoutAProfiler) {
  const auto& [type, major] = GetParam();
  const std::optional<proto::Jdk> jdk = testing::FindJdk(major);
  REQUIRE_AVAILABLE(jdk, "the JDK");
  const testing::Profiled profiled(*jdk, testing::ProfilerSettings(type, Metric::kCpu),
                                   "tests/fixtures/planted");
  const TemporaryFolder folder;
  profiled.Run(fmt::format(R"(
      cd '{}'
      start() {{ java -version; java Missing; }}
      start >profiled 2>&1
      unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS
      start >plain 2>&1)",
                           folder.path().native()));
  EXPECT_THAT(ReadFile(folder.path() / "plain"), ::testing::HasSubstr("version"));
  EXPECT_EQ(ReadFile(folder.path() / "profiled"), ReadFile(folder.path() / "plain"));
}

INSTANTIATE_TEST_SUITE_P(With, OwnOutput,
                         ::testing::Values(ProfilerOnJdk("hprof", 8), ProfilerOnJdk("jfr", 8),
                                           ProfilerOnJdk("async", 8), ProfilerOnJdk("async", 17),
                                           ProfilerOnJdk("jfr", 17), ProfilerOnJdk("jfr", 25)),
                         [](const auto& test) {
                           return test.param.first + std::to_string(test.param.second);
                         });

}  // namespace
}  // namespace hotgrid
