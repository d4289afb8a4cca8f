#include "common/workload_kind.h"
#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr char kCompile[] = "mkdir out && javac -d out src/main/java/fixture/Program.java";

class Program : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(JdkHome(8) && JdkHome(17), "JDK 8 or 17");
    project.UseHprof();
  }

  Measurement Measure() {
    Workload& workload = project.Build();
    EXPECT_EQ(WorkloadKindOf(project.workload()), WorkloadKind::kCommand);
    return workload.Measure({});
  }

  static void ExpectItsOwnCode(const Measurement& measurement) {
    EXPECT_THAT(TestsThatCalled("fixture.Program.spin()", measurement.profile), ElementsAre(""));
  }

  template <typename Matcher>
  void ExpectRefusal(const Matcher& message) {
    EXPECT_THAT([&] { project.Build(); }, ThrowsMessage<InputError>(message));
  }

  Project project{"program"};
};

TEST_F(Program, EveryJvmOfACommandCountsAndEveryForkStartsAfresh) {
  project.build().set_command(kCompile);
  project.workload().set_command(
      "java -cp out fixture.Program one && java -cp out fixture.Program two && "
      "case $JAVA_TOOL_OPTIONS in -Down=1*) ;; *) false ;; esac");
  project.SetVariable("JAVA_TOOL_OPTIONS", "-Down=1");
  project.job().set_forks(2);
  const Measurement measurement = Measure();
  EXPECT_EQ(measurement.jvms, 4U);
  EXPECT_THAT(measurement.caveats, ::testing::IsEmpty());
  ExpectItsOwnCode(measurement);
}

TEST_F(Program, AJvmWithAnEmptyEnvironmentGetsACaveat) {
  project.build().set_command(kCompile);
  project.workload().set_command(
      "java -cp out fixture.Program one && env -i $JAVA_HOME/bin/java -cp out fixture.Program two");
  const Measurement measurement = Measure();
  EXPECT_EQ(measurement.jvms, 1U);
  EXPECT_THAT(measurement.caveats, ElementsAre(HasSubstr("processes that were not profiled")));
}

TEST_F(Program, WithoutABuildItsCodeIsTheJarsOfItsFolder) {
  fs::remove(project.checkout() / "pom.xml");
  project.build().set_command(std::string(kCompile) + " && jar cf a.jar -C out . && rm -r out");
  project.workload().set_command("java -cp a.jar fixture.Program one");
  project.Build();
  project.build().clear_command();
  ExpectItsOwnCode(Measure());
}

TEST_F(Program, AJarThatTheBuildDidNotMakeIsNotItsCode) {
  project.build().set_command(std::string(kCompile) + " && jar cf a.jar -C out . && rm -r out");
  project.workload().set_command("java -cp a.jar fixture.Program one");
  project.Build();
  project.build().set_command("true");
  EXPECT_TRUE(TestsThatCalled("fixture.Program.spin()", Measure().profile).empty());
}

TEST_F(Program, MavensWrapperPackagesItForACommand) {
  WriteFile(project.checkout() / "mvnw", "touch wrapper-ran; exec mvn \"$@\"\n");
  project.workload().set_command("java -cp target/program-1.jar fixture.Program one");
  ExpectItsOwnCode(Measure());
  EXPECT_TRUE(fs::exists(project.checkout() / "wrapper-ran"));
}

TEST_F(Program, AFailedCommandGivesItsCause) {
  project.build().set_command(kCompile);
  project.workload().set_command("java -cp out fixture.Program pom.xml");
  EXPECT_THAT(ErrorOf([&] { Measure(); }),
              AllOf(HasSubstr("exited with status 1"), HasSubstr("FileAlreadyExistsException")));
}

TEST_F(Program, ACompileErrorIsTheCauseAndIsPermanent) {
  WriteFile(project.checkout() / "src/main/java/Broken.java", "class Broken {\n  int x\n}\n");
  ExpectRefusal(AllOf(HasSubstr("Broken.java:[2,"), HasSubstr("';' expected")));
}

TEST_F(Program, ASourceLevelThatTheJdkRejectsPointsToBuildJdk) {
  project.jdk = 17;
  project.build().add_args("-Dmaven.compiler.source=6");
  project.build().add_args("-Dmaven.compiler.target=6");
  ExpectRefusal(AllOf(HasSubstr("Source option 6"), HasSubstr("set build_jdk")));
}

TEST_F(Program, ABuildWithoutTestsPointsToCommand) {
  WriteFile(project.checkout() / "mvnw", "exit 1\n");
  project.build().set_tool(proto::Build::TOOL_SYSTEM);
  ExpectRefusal(HasSubstr("the build runs no tests; name a `command`"));
  EXPECT_THAT(project.warnings(), ElementsAre());
}

TEST_F(Program, TestsThatCannotBeCapturedPointToTheBuildToolWhichRunsThem) {
  // Surefire runs such a class with no test framework at all.
  WriteFile(project.checkout() / "src/test/java/fixture/PlainTest.java",
            "package fixture; public class PlainTest { public void testIt() { Program.spin(); } }");
  EXPECT_THAT(ErrorOf([&] { project.Build().SelectTests(); }),
              HasSubstr("use launcher: build-tool"));

  project.workload().set_launcher(proto::Workload::LAUNCHER_BUILD_TOOL);
  Workload& workload = project.Build();
  EXPECT_THAT(
      TestsThatCalled("fixture.Program.spin()", workload.Measure(workload.SelectTests()).profile),
      ElementsAre("fixture.PlainTest.testIt"));
}

TEST_F(Program, WhatIsMissingIsNamed) {
  project.build().set_tool(proto::Build::TOOL_WRAPPER);
  ExpectRefusal(HasSubstr("the project has no mvnw"));
  WriteFile(project.checkout() / "mvnw", "echo out of order; exit 1\n");
  ExpectRefusal(HasSubstr("mvnw failed: out of order"));

  project.build().set_tool(proto::Build::TOOL_SYSTEM);
  project.SetVariable("PATH", "/nowhere");
  ExpectRefusal(HasSubstr("cannot run mvn"));

  fs::remove(project.checkout() / "pom.xml");
  ExpectRefusal(HasSubstr("none of pom.xml, build.gradle"));
}

}  // namespace
}  // namespace hotgrid::testing
