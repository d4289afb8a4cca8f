#include "worker/workload/slow_tests.h"

#include <gmock/gmock.h>

namespace hotgrid {
namespace {

TEST(SlowTests, AreNamedAgainOnlyWhenTheyTakeTwiceAsLong) {
  std::vector<std::string> reports;
  Shell shell({}, {}, {.report_slow_test = [&](const proto::SlowTest& test) {
                reports.push_back(fmt::format("{} {}", test.name(), test.running_ms()));
              }});
  SlowTests slow(shell);
  for (int repeat = 0; repeat < 2; ++repeat) {
    for (const int ms : {20, 30, 45, 60}) slow.OnStillRunning("a", Duration(ms));
    slow.OnProgress();
  }
  slow.OnStillRunning("a", Duration(90));
  slow.OnStillRunning("b", Duration(20));
  EXPECT_THAT(reports, ::testing::ElementsAre("a 20", "a 45", " 0", "a 90", " 0", "b 20"));
  EXPECT_THAT(shell.log(), ::testing::HasSubstr("b has been running for 20ms"));
}

}  // namespace
}  // namespace hotgrid
