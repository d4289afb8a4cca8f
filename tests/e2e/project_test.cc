#include <fmt/core.h>

#include "tests/e2e/lab.h"

// What the coordinator adds to running a project's tests.

namespace hotgrid {
namespace {

class Project : public Lab {
 protected:
  Project() {
    CopyIn("tests/fixtures/gated");
    WriteScript("bin/gate", "true");
  }
};

TEST_F(Project, ATestThatTurnsBadIsExcludedAndTheCellStartsAnew) {
  // It passes unprofiled and in the first repeat.
  WriteScript("bin/gate", R"(echo >>"$LAB/calls"; [ $(wc -l <"$LAB/calls") -le 2 ])");
  EXPECT_THAT(
      Run("projects: {gated: {source: gated, count_calls: false}}\nrepeats: 2\nretries: 0").errors,
      HasSubstr("starts anew without that test"));
  EXPECT_THAT(Query("SELECT repeat, job FROM repeats"), ElementsAre("1|2", "2|2"));
  EXPECT_THAT(Query("SELECT test, reason FROM left_out_tests"),
              ElementsAre("gated.WorkTest.passesTheGate|exits or halts its JVM"));
  EXPECT_EQ(ReadFile(Path("calls")), "\n\n\n\n");
  EXPECT_THAT(Shell("hotgrid status").errors, HasSubstr("passesTheGate is excluded"));
}

TEST_F(Project, ATestThatHangsIsNamedInTheProgressTheLogAndAfterCtrlC) {
  WriteScript("bin/gate", "exec sleep 600");
  WriteMatrix("projects: {gated: {source: gated}}");
  Shell(R"(
      (until grep -qs 'has been running' errors; do sleep 0.2; done; kill -INT $$) &
      exec hotgrid run grid.yaml 2>errors)",
        130);
  const std::string errors = ReadFile(Path("errors"));
  EXPECT_THAT(errors, HasSubstr("gated.WorkTest.passesTheGate has been running for 2"));
  EXPECT_THAT(errors, HasSubstr("gated.WorkTest.passesTheGate had been running for 2"));
  EXPECT_THAT(Shell("hotgrid logs gated/async/default/cpu").output,
              HasSubstr("gated.WorkTest.passesTheGate has been running"));
}

TEST_F(Project, ThePresetGinMeasuresAsTheStudyDid) {
  const auto jdk8 = testing::JdkHome(8);
  const auto jdk17 = testing::JdkHome(17);
  REQUIRE_AVAILABLE(jdk8 && jdk17, "JDK 8 or 17");
  Run(fmt::format(
      "projects: {{gated: {{source: gated}}}}\npreset: gin\nrepeats: 1\nprofilers: [hprof]\n"
      "jdks: {{8: {{home: '{}'}}}}",
      jdk8->native()));
  EXPECT_THAT(Query("SELECT jvms FROM repeats"), ElementsAre("2"));
  EXPECT_THAT(Query("SELECT command FROM provenance"),
              ElementsAre(HasSubstr("hprof=cpu=samples,interval=10,depth=1,lineno=y")));
  EXPECT_THAT(Query("SELECT method, test FROM method_tests"),
              ElementsAre("gated.Work.spin()|gated.WorkTest.works"));
  EXPECT_THAT(Query("SELECT reason FROM dropped_samples"),
              Contains("a method that Gin leaves out"));
}

TEST_F(Project, InitFindsASetupInWhichTheTestsPass) {
  const auto jdk8 = testing::JdkHome(8);
  const auto jdk17 = testing::JdkHome(17);
  REQUIRE_AVAILABLE(jdk8 && jdk17, "JDK 8 or 17");
  SetVariable("JAVA_HOME", *jdk17);
  SetVariable("SDKMAN_DIR", Path("sdkman"));
  fs::create_directories(Path("sdkman/candidates/java"));
  fs::create_directory_symlink(*jdk8, Path("sdkman/candidates/java/8"));
  WriteFile(Path("gated/src/test/java/gated/PickyTest.java"), R"(package gated;
      import static org.junit.Assert.*;
      public class PickyTest {
        @org.junit.Test public void needsJdk8() throws Exception {
          String.class.getDeclaredField("value").setAccessible(true);
        }
        @org.junit.Test public void needsItsArguments() { assertEquals(2, (int) Integer.getInteger("b")); }
        @org.junit.Test public void needsSurefire() throws Exception {
          Class.forName("org.apache.maven.surefire.booter.ForkedBooter");
        }
      })");

  const Captured init =
      Shell("hotgrid init gated --output grid.yaml --build-args '-Da=1 -Db=2' --build-tool System");
  EXPECT_EQ(init.output, "grid.yaml\n");
  EXPECT_THAT(init.errors, HasSubstr("JDK 17: running the tests ("));
  EXPECT_THAT(init.errors,
              HasSubstr("launched by the build tool: 5 tests passed, 0 failed, 0 left"));
  EXPECT_THAT(init.errors, HasSubstr("1 failed, 0 left out (gated.PickyTest.needsSurefire)"));
  EXPECT_THAT(init.errors, HasSubstr("forks will take about"));
  for (const char* line :
       {"build_jdk: 8\n", "build_tool: system\n", "jdks: [8]\n", "launcher: build-tool"}) {
    EXPECT_THAT(ReadFile(Path("grid.yaml")), HasSubstr(line));
  }
  EXPECT_THAT(Shell("hotgrid init gated --output grid.yaml", 2).errors, HasSubstr("exists"));

  Shell("sed -i 's/^repeats: .*/repeats: 1/; /^forks/d; /^launcher/d' grid.yaml");
  EXPECT_THAT(Shell("hotgrid run grid.yaml").errors,
              HasSubstr("1 test passed that failed here: gated.PickyTest.needsSurefire; set"));
  EXPECT_THAT(Query("SELECT jdk_build FROM provenance"), ElementsAre(HasSubstr(" 1.8.")));
  Shell("sed -i 's/^repeats: .*/repeats: 100/' grid.yaml");
  EXPECT_THAT(Shell("hotgrid plan grid.yaml").output,
              HasSubstr("99 repeats left, in 1 job: about"));
}

}  // namespace
}  // namespace hotgrid
