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
  EXPECT_THAT(Run("projects: {gated: {source: gated}}\nrepeats: 2\nretries: 0").errors,
              HasSubstr("starts anew without that test"));
  EXPECT_THAT(Query("SELECT repeat, job FROM repeats"), ElementsAre("1|2", "2|2"));
  EXPECT_THAT(Query("SELECT test, reason FROM left_out_tests"),
              ElementsAre("gated.WorkTest.passesTheGate|exits or halts its JVM"));
  EXPECT_EQ(ReadFile(Path("calls")), "\n\n\n\n");
  EXPECT_THAT(Shell("hotgrid status").errors, HasSubstr("passesTheGate is excluded"));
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

TEST_F(Project, InitFindsAJdkThatCompilesIt) {
  const auto jdk8 = testing::JdkHome(8);
  const auto jdk17 = testing::JdkHome(17);
  REQUIRE_AVAILABLE(jdk8 && jdk17, "JDK 8 or 17");
  SetVariable("JAVA_HOME", *jdk17);
  SetVariable("SDKMAN_DIR", Path("sdkman"));
  fs::create_directories(Path("sdkman/candidates/java"));
  fs::create_directory_symlink(*jdk8, Path("sdkman/candidates/java/8"));
  Shell("sed -i 's/>8</>1.6</' gated/pom.xml");

  EXPECT_EQ(Shell("hotgrid init gated --output grid.yaml").output, "grid.yaml\n");
  EXPECT_THAT(ReadFile(Path("grid.yaml")), HasSubstr("build_jdk: 8\n"));
  EXPECT_THAT(Shell("hotgrid init gated --output grid.yaml", 2).errors, HasSubstr("exists"));

  Shell("sed -i 's/^repeats: .*/repeats: 1/; /^forks/d' grid.yaml && hotgrid run grid.yaml");
  EXPECT_THAT(Query("SELECT jdk_build FROM provenance"), ElementsAre(HasSubstr(" 17.")));
  Shell("sed -i 's/^repeats: .*/repeats: 100/' grid.yaml");
  EXPECT_THAT(Shell("hotgrid plan grid.yaml").errors,
              HasSubstr("99 repeats left, in 1 job: about"));
}

}  // namespace
}  // namespace hotgrid
