#include "tests/worker/workload/project.h"

// Builds as real projects lay them out.

namespace hotgrid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class Layouts : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_AVAILABLE(JdkHome(17), "JDK 17"); }

  // Returns the cell's tests.
  static proto::TestList RunGradleBuilds(Project& project) {
    project.build().add_args("integrationTest");
    Workload& workload = project.Build();
    proto::TestList tests = workload.SelectTests();
    EXPECT_THAT(
        Names(tests.tests()),
        UnorderedElementsAre("app.ATest.works", "app.BTest.passes", "app.CTest.opensJavaLang",
                             "app.AppIT.passes", "core.CoreTest.passes [core]"));
    const Measurement measurement = workload.Measure(tests);
    // The task `test` forks after every two classes.
    EXPECT_EQ(measurement.jvms, 4U);
    EXPECT_THAT(TestsThatCalled("core.Work.run()", measurement.profile),
                ElementsAre("app.ATest.works"));
    return tests;
  }
};

TEST_F(Layouts, ASubdirGetsItsSiblingsAndFailsafeRunsWhenAskedFor) {
  Project project("maven-layout");
  project.subdir = "apps";
  project.build().add_args("verify");
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(Names(tests.tests()),
              ElementsAre("shop.ShopTest.sells [shop]", "shop.ShopIT.opens [shop]"));
  EXPECT_THAT(TestsThatCalled("library.Work.run()", workload.Measure(tests).profile),
              ElementsAre("shop.ShopTest.sells [shop]"));
  EXPECT_THAT(project.warnings(), IsEmpty());
}

TEST_F(Layouts, AModuleBuildsAloneWhereItsBuildCannotAndWithoutAWrapperThatCannot) {
  Project project("maven-layout");
  project.subdir = "library";
  RemoveTree(project.checkout() / "apps");
  WriteFile(project.checkout() / "mvnw",
            R"(case $* in *--version*) exec mvn --version ;; esac; echo 'HTTPS Required'; exit 1)");
  const proto::TestList tests = project.Build().SelectTests();
  EXPECT_THAT(Names(tests.tests()), ElementsAre("library.LibraryTest.isOutsideTheSubdir"));
  EXPECT_EQ(tests.build_tool(), proto::Build::TOOL_SYSTEM);
  EXPECT_THAT(project.warnings(), ElementsAre(HasSubstr("HTTPS Required")));
}

TEST_F(Layouts, OptionsForModulesAreLeftOutOnJdk8) {
  REQUIRE_AVAILABLE(JdkHome(8), "JDK 8");
  Project project("maven-layout");
  project.subdir = "library";
  project.jdk = 8;
  project.build_jdk = 17;
  project.build().add_args(
      "-DargLine=--illegal-access=deny --add-opens java.base/java.lang=ALL-UNNAMED -Dkept=1");
  Workload& workload = project.Build();
  EXPECT_THAT(workload.Measure(workload.SelectTests()).commands,
              ElementsAre(HasSubstr(" -ea -Dkept=1 ")));
  EXPECT_THAT(project.warnings(), ::testing::Contains(HasSubstr("JDK 8 has no modules")));
}

TEST_F(Layouts, GradleFourRunsThemAndOpensWhatItWouldOpen) {
  REQUIRE_AVAILABLE(JdkHome(8) && ToolPath("gradle4"), "JDK 8 or Gradle 4");
  Project project("gradle-builds");
  project.UseGradle("gradle4");
  project.build_jdk = 8;
  // Gradle's own builds of version 4 fail like this, and Debian's is mended.
  const fs::path script = project.checkout() / "build.gradle";
  WriteFile(script, ReadFile(script) + R"(
      gradle.taskGraph.beforeTask { assert !(it instanceof Test) || it.javaVersion.java8 })");
  EXPECT_THAT(Names(RunGradleBuilds(project).failed()), IsEmpty());
}

TEST_F(Layouts, GradleRunsThemWithIsolatedProjectsAndADaemonJvmOfItsOwn) {
  REQUIRE_AVAILABLE(ToolPath("gradle"), "Gradle");
  Project project("gradle-builds");
  project.UseGradle();
  const fs::path properties = project.checkout() / "gradle.properties";
  WriteFile(properties, ReadFile(properties) + "org.gradle.unsafe.isolated-projects=true\n");
  WriteFile(project.checkout() / "gradle/gradle-daemon-jvm.properties", "toolchainVersion=19\n");
  const proto::TestList tests = RunGradleBuilds(project);
  EXPECT_THAT(Names(tests.failed()), ElementsAre("app.CTest.opensJavaLang"));
  EXPECT_EQ(tests.pass_under_build_tool(), 0U);
  EXPECT_THAT(project.warnings(), ElementsAre(HasSubstr("names JDK 19 for its daemon")));
}

}  // namespace
}  // namespace hotgrid::testing
