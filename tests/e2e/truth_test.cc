// What keeps a wrong list or a wrong claim from a user.

#include <fmt/core.h>

#include "tests/e2e/lab.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;

class Truth : public Lab {
 protected:
  void SetUp() override { REQUIRE_AVAILABLE(FindOnPath("mvn"), "Maven"); }
};

TEST_F(Truth, TimeGoesToWhatSpentItAndTheTestsAreUndisturbed) {
  CopyIn("tests/fixtures/maven-delicate");
  const Captured run =
      Run("projects: {p: {source: maven-delicate, count_calls: false}}\nrepeats: 1\nprofilers: "
          "[async, jfr]");
  EXPECT_THAT(Query("SELECT * FROM failed_tests"), IsEmpty());
  EXPECT_THAT(run.errors, HasSubstr("1 test left out"));
  EXPECT_THAT(Query("SELECT DISTINCT method FROM hot_methods WHERE rank = 1"),
              ElementsAre("fixture.Meter.churn(long)"));
  EXPECT_THAT(Query("SELECT cell FROM method_tests WHERE method LIKE '%churn%' AND test LIKE "
                    "'%.worksOnAnotherThread'"),
              ::testing::SizeIs(2));
  EXPECT_THAT(
      Query(
          "SELECT d.cell FROM dropped_samples d WHERE reason = 'a mock' AND samples > 10 * "
          "(SELECT total(samples) FROM hot_methods WHERE cell = d.cell AND method LIKE '%read%')"),
      ::testing::SizeIs(2));
  EXPECT_THAT(Query("SELECT collections > 0 FROM repeats"), ElementsAre("1", "1"));
  EXPECT_THAT(
      Shell("hotgrid top p/async/default/cpu").errors,
      AllOf(HasSubstr("samples in the JIT compiler"), HasSubstr("samples in the test framework"),
            HasSubstr("3 tests ran, 0 failed, and 1 is left out")));

  EXPECT_THAT(run.errors, AllOf(HasSubstr("p/jfr/default/cpu: it is biased"),
                                Not(HasSubstr("p/async/default/cpu: it is biased"))));
  EXPECT_THAT(Shell("hotgrid stats --format csv").output,
              AllOf(HasSubstr("verdict_biased,union,p/async/default/cpu,,0,"),
                    ContainsRegex(
                        "verdict_biased,union,p/jfr/default/cpu,,1,[^\n]*use the profiler async")));
  EXPECT_THAT(Shell("hotgrid status --format csv").output, ContainsRegex("p/jfr/[^\n]*,1,yes"));
}

TEST_F(Truth, TheBuildsPropertiesAlsoComeFirstUnderTheBuildTool) {
  CopyIn("tests/fixtures/maven-delicate");
  Run("projects: {p: {source: maven-delicate, count_calls: false, tests: {include: ['*Properties', "
      "'*Thread']}}}\n"
      "repeats: 1\nprofilers: jfr\nlauncher: build-tool");
  EXPECT_THAT(Query("SELECT * FROM failed_tests"), IsEmpty());
}

TEST_F(Truth, APatchThatBreaksATestIsNotFaster) {
  CopyIn("tests/fixtures/maven-delicate");
  Shell(
      "cp -r maven-delicate wrong && sed -i 's/i < steps/i < Math.min(steps, 1000)/' "
      "wrong/src/main/java/fixture/Meter.java");
  Shell(
      "sed -i 's/long x = 1;/long x = 1; for (int i = 0; i < 9_000_000; i++) x += x >>> 3;/' "
      "wrong/src/main/java/fixture/Meter.java");
  const Captured run =
      Run("projects:\n  right: {source: maven-delicate, count_calls: false, tests: {exclude: "
          "['*Mock']}}\n"
          "  wrong: {source: wrong, count_calls: false, tests: {exclude: ['*Mock']}}\nrepeats: 3");
  const std::string test = "fixture.DelicateTest.worksOnAnotherThread";
  EXPECT_THAT(run.errors, HasSubstr("1 of its 2 tests failed, and their samples count: " + test));
  EXPECT_THAT(
      Shell("hotgrid compare right/async/default/cpu wrong/async/default/cpu --format markdown")
          .output,
      AllOf(HasSubstr("only the second fails " + test), HasSubstr("DelicateTest.isLeftOut"),
            Not(ContainsRegex("\\| (fell|rose) "))));
  EXPECT_THAT(
      Shell("hotgrid compare right/async/default/cpu wrong/async/default/cpu --format csv").output,
      AllOf(ContainsRegex("total_weight_change_p,[^\n]*,,undefined: the cells' tests"),
            ContainsRegex("score_ratio,[^\n]*,,undefined: the cells' tests")));

  Shell("mv results/grid.db original.db");
  Run("projects:\n  right: {source: wrong, tests: {exclude: ['*Mock']}}\nrepeats: 2");
  EXPECT_THAT(Shell("hotgrid compare --against original.db --format csv").output,
              ContainsRegex("right/async/default/cpu,undecided[^\n]*only the second fails"));
}

TEST_F(Truth, TheDefaultProfilerNeedsNeitherMavenNorPerfEvents) {
  WriteScript("bin/mvn", "exit 1");
  WriteMatrix(fmt::format("{}repeats: 2\nforks: 3", kPlanted));
  SetVariable("HOME", "/nonexistent");
  Shell(ShellWords({testing::SourcePath("tests/support/without_perf_events.py"), "hotgrid", "run",
                    "grid.yaml"}));
  EXPECT_THAT(Query("SELECT DISTINCT engine FROM provenance"),
              ElementsAre("async-profiler 4.5, ctimer"));
  const std::string workers =
      Shell(ShellWords({testing::SourcePath("tests/support/without_perf_events.py"), "hotgrid",
                        "workers", "grid.yaml", "--format", "csv"}))
          .output;
  EXPECT_THAT(workers, HasSubstr("async-profiler 4.5, ctimer"));
  EXPECT_THAT(workers, HasSubstr("kernel.perf_event_paranoid=1"));
  EXPECT_THAT(Query("SELECT DISTINCT method FROM hot_methods WHERE rank = 1"),
              ElementsAre("planted.Cpu.heavy(long)"));
  EXPECT_THAT(Shell("hotgrid stats --format csv").output,
              HasSubstr(fmt::format("verdict_biased,union,{},,0,", kPlantedCell)));
}

}  // namespace
}  // namespace hotgrid
