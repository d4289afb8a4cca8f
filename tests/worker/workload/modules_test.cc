#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

// The fixture has a module for each test framework, and builds with either tool.
class Modules : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(JdkHome(17) && ToolPath("gradle"), "JDK 17 or Gradle");
  }

  void ExpectEveryFrameworkToRun() {
    project.workload().set_isolation(proto::Workload::ISOLATION_SUITE);
    Workload& workload = project.Build();
    const proto::TestList tests = workload.SelectTests();
    EXPECT_THAT(
        Names(tests.tests()),
        UnorderedElementsAre(
            "old.OldTest.testFails [junit3]", "old.OldTest.testPasses [junit3]",
            "fixture.WorkTest.eachValue [jupiter]", "fixture.WorkTest.fails [jupiter]",
            "fixture.WorkTest.hasTheSettingsOfTheBuild [jupiter]",
            "fixture.WorkTest.inherited [jupiter]", "fixture.WorkTest.made [jupiter]",
            "fixture.WorkTest$Inner.nested [jupiter]",
            "modular.tests.PartTest.isInItsModule [modular]", "next.NextTest.dependent [testng]",
            "next.NextTest.eachRow [testng]", "next.NextTest.fails [testng]",
            "next.NextTest.inherited [testng]", "next.NextTest.opens [testng]"));
    EXPECT_THAT(LeftOut(tests), ElementsAre(Pair("fixture.WorkTest.disabled [jupiter]", "disabled"),
                                            Pair("next.NextTest.disabled [testng]", "disabled")));

    const Measurement measurement = workload.Measure(tests);
    EXPECT_EQ(measurement.jvms, 4U);
    EXPECT_EQ(measurement.commands.size(), 4U);
    EXPECT_THAT(Names(measurement.failed_tests),
                ElementsAre("old.OldTest.testFails [junit3]", "fixture.WorkTest.fails [jupiter]",
                            "next.NextTest.fails [testng]"));
    EXPECT_THAT(
        TestsThatCalled("fixture.Work.spin()", measurement.profile),
        ElementsAre("fixture.WorkTest$Inner.nested [jupiter]",
                    "fixture.WorkTest.eachValue [jupiter]", "next.NextTest.eachRow [testng]"));
    EXPECT_THAT(project.warnings(), Contains(HasSubstr("JaCoCo is off")));
    EXPECT_THAT(project.warnings(), Contains(HasSubstr("runs tests in parallel")));
  }

  Measurement ExpectTheToolToRunJupiter() {
    project.workload().set_launcher(proto::Workload::LAUNCHER_BUILD_TOOL);
    project.workload().set_isolation(proto::Workload::ISOLATION_SUITE);
    project.workload().add_exclude_tests("*.fails");
    Workload& workload = project.Build();
    const proto::TestList tests = workload.SelectTests();
    EXPECT_THAT(Names(tests.tests()),
                UnorderedElementsAre("fixture.WorkTest.eachValue [jupiter]",
                                     "fixture.WorkTest.hasTheSettingsOfTheBuild [jupiter]",
                                     "fixture.WorkTest.inherited [jupiter]",
                                     "fixture.WorkTest.made [jupiter]",
                                     "fixture.WorkTest$Inner.nested [jupiter]"));
    Measurement measurement = workload.Measure(tests);
    EXPECT_EQ(measurement.jvms, 1U);
    EXPECT_THAT(measurement.failed_tests, IsEmpty());
    EXPECT_THAT(TestsThatCalled("fixture.Work.spin()", measurement.profile),
                ElementsAre("fixture.WorkTest$Inner.nested [jupiter]",
                            "fixture.WorkTest.eachValue [jupiter]"));
    return measurement;
  }

  Project project{"modules"};
};

TEST_F(Modules, RunUnderMaven) {
  ExpectEveryFrameworkToRun();
  EXPECT_EQ(project.warnings().size(), 2U);
}

TEST_F(Modules, RunUnderGradleEvenIfItsWrapperDoesNotWork) {
  project.UseGradle();
  WriteFile(project.checkout() / "gradlew", "echo 'no distribution here' >&2; exit 1\n");
  ExpectEveryFrameworkToRun();
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("gradlew does not work (no distribution")));
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("toolchain names JDK 13")));
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("remove `isolation: suite`")));
}

TEST_F(Modules, RunOneMethodAtATime) {
  project.workload().set_isolation(proto::Workload::ISOLATION_METHOD);
  project.workload().set_skip_parameterised(true);
  for (const char* glob : {"*.nested", "*.dependent", "*.each*", "*.made", "*.isInItsModule"}) {
    project.workload().add_include_tests(glob);
  }
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(Names(tests.tests()), ElementsAre("fixture.WorkTest$Inner.nested [jupiter]",
                                                "next.NextTest.dependent [testng]"));
  const Measurement measurement = workload.Measure(tests);
  EXPECT_THAT(measurement.failed_tests, IsEmpty());
  EXPECT_THAT(TestsThatCalled("fixture.Work.spin()", measurement.profile),
              ElementsAre("fixture.WorkTest$Inner.nested [jupiter]"));
  // TestNG cannot run a test without the one that it depends on.
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("next.NextTest also runs tests")));
}

TEST_F(Modules, AnInheritedNestedTestIsNamedAfterItsSubclassAndAlsoMatchesItsBase) {
  const fs::path folder = project.checkout() / "jupiter/src/test/java/fixture";
  WriteFile(folder / "Base.java",
            "package fixture; import org.junit.jupiter.api.*;"
            "abstract class Base { @Nested class In { @Test void deep() {} } }");
  for (const std::string heir : {"ATest", "BTest"}) {
    WriteFile(folder / (heir + ".java"), "package fixture; class " + heir + " extends Base {}");
  }
  project.build().add_args("--projects=jupiter");
  project.workload().add_include_tests("fixture.Base$In.deep");
  EXPECT_THAT(Names(project.Build().SelectTests().tests()),
              ElementsAre("fixture.ATest$In.deep [jupiter]", "fixture.BTest$In.deep [jupiter]"));
}

TEST_F(Modules, MavenCanLaunchTheTestsItself) {
  project.build().add_args("--projects=jupiter");
  EXPECT_THAT(ExpectTheToolToRunJupiter().commands, ElementsAre(HasSubstr("mvn ")));
}

TEST_F(Modules, GradlesWrapperCanLaunchTheTestsItself) {
  project.UseGradle();
  WriteFile(project.checkout() / "gradlew", "exec gradle \"$@\"\n");
  for (const char* task : {":junit3:test", ":modular:test", ":testng:test"}) {
    project.build().add_args(std::string("--exclude-task=") + task);
  }
  EXPECT_THAT(ExpectTheToolToRunJupiter().commands, ElementsAre(HasSubstr("/gradlew")));
}

TEST_F(Modules, LeaveGradlesBuildCacheEmptyHoweverItIsTurnedOn) {
  project.UseGradle();
  WriteFile(project.checkout() / "settings.gradle", R"(
      include 'jupiter', 'junit3', 'modular', 'testng'
      gradle.startParameter.buildCacheEnabled = true
      buildCache.local.directory = file('cache'))");
  project.build().add_args("--build-cache");
  project.build().add_args("--project-dir=junit3");
  EXPECT_THAT(Names(project.Build().SelectTests().tests()),
              ElementsAre("old.OldTest.testFails [junit3]", "old.OldTest.testPasses [junit3]"));
  EXPECT_THAT(ListFolder(project.checkout() / "cache"), IsEmpty());
}

// The extension needs the Maven 3.9 that this build demands.
TEST(DemandingBuild, LeavesMavensBuildCacheEmptyHoweverItIsTurnedOn) {
  REQUIRE_AVAILABLE(JdkHome(17), "JDK 17");
  Project project("maven-demanding");
  const fs::path cache = project.checkout() / "cache";
  WriteFile(project.checkout() / ".mvn/extensions.xml", R"(<extensions><extension>
      <groupId>org.apache.maven.extensions</groupId>
      <artifactId>maven-build-cache-extension</artifactId>
      <version>1.2.0</version></extension></extensions>)");
  project.build().add_args("-Dmaven.build.cache.enabled=true");
  project.build().add_args("-Dmaven.build.cache.location=" + cache.native());
  project.build().add_args("--projects=library");
  EXPECT_THAT(Names(project.Build().SelectTests().tests()),
              ElementsAre("library.PrimesCheck.takesItsParameter [library]"));
  EXPECT_THAT(ListFolder(cache), IsEmpty());
}

TEST(DemandingBuild, GetsTheMavenAndTheJarsThatItNeeds) {
  REQUIRE_AVAILABLE(JdkHome(17), "JDK 17");
  Project project("maven-demanding");
  project.build().set_tool(proto::Build::TOOL_SYSTEM);
  EXPECT_THAT(ErrorOf([&] { project.Build(); }), HasSubstr("is not in the allowed range [3.9.12,"));

  project.build().set_tool(proto::Build::TOOL_AUTO);
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(Names(tests.tests()), ElementsAre("app.AppTest$Inner.counts [app]",
                                                "library.PrimesCheck.takesItsParameter [library]"));
  const Measurement measurement = workload.Measure(tests);
  EXPECT_THAT(measurement.failed_tests, IsEmpty());
  EXPECT_THAT(TestsThatCalled("library.Primes.countBelow(int)", measurement.profile),
              Contains("app.AppTest$Inner.counts [app]"));
  EXPECT_THAT(project.warnings(), ElementsAre(HasSubstr("so Maven 3.9.12 builds"),
                                              HasSubstr("module not found: fixture.library")));
}

}  // namespace
}  // namespace hotgrid::testing
