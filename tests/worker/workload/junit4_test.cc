#include <algorithm>

#include "common/digest.h"
#include "common/orphans.h"
#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

class MavenJunit4 : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(JdkHome(8) && JdkHome(17), "JDK 8 or 17");
    project.workload().add_exclude_tests("*.testUnwanted");
  }

  // Two tests call Work.spin, one of them 300 frames deep.
  static void ExpectTheWork(const Profile& profile) {
    EXPECT_THAT(TestsThatCalled("fixture.Work.spin()", profile),
                ElementsAre("fixture.WorkTest.deep", "fixture.WorkTest.inherited"));
    EXPECT_THAT(TestsThatCalled("fixture.Work.descend(int)", profile),
                ElementsAre("fixture.WorkTest.deep"));
    EXPECT_TRUE(std::ranges::any_of(profile.stacks, [](const Stack& stack) {
      return stack.frames.size() > 300 && !stack.truncated;
    }));
  }

  Project project{"maven-junit4"};
};

TEST_F(MavenJunit4, RunsWhatTheBuildWouldAsTheBuildWould) {
  const std::string mark = RandomId();
  project.build_jdk = 8;
  project.SetVariable("FIXTURE_JAVA", "17");
  project.SetVariable("MARK", mark);
  project.workload().set_isolation(proto::Workload::ISOLATION_SUITE);
  project.job().set_forks(2);
  project.job().set_keep_recordings(true);
  Workload& workload = project.Build();
  // The build has run no test.
  EXPECT_EQ(ReadFile(project.checkout() / "data/input.txt"), "as built\n");

  const proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(
      Names(tests.tests()),
      UnorderedElementsAre("fixture.LaunchTest.findsTheFilesOfTheBuild",
                           "fixture.LaunchTest.hasTheSettingsOfTheBuild",
                           "fixture.FailingTest.fails", "fixture.MannersTest.floodsItsOutput",
                           "fixture.MannersTest.leavesAChildAndAThread",
                           "fixture.MannersTest.readsItsInput", "fixture.Member.needsItsSuite",
                           "fixture.OldTest.testKept", "fixture.TableTest.eachRow",
                           "fixture.WorkTest.deep", "fixture.WorkTest.inherited"));
  EXPECT_THAT(LeftOut(tests),
              ElementsAre(Pair("fixture.DisabledTest", "disabled"),
                          Pair("fixture.OldTest.testUnwanted", "excluded by tests.exclude"),
                          Pair("fixture.WorkTest.disabled", "disabled")));
  EXPECT_THAT(Names(tests.failed()), ElementsAre("fixture.FailingTest.fails"));

  const Measurement measurement = workload.Measure(tests);
  EXPECT_THAT(Names(measurement.failed_tests), ElementsAre("fixture.FailingTest.fails"));
  ExpectTheWork(measurement.profile);
  EXPECT_EQ(measurement.jvms, 2U);
  EXPECT_GT(measurement.cpu_seconds, 1.0);
  EXPECT_THAT(measurement.commands, ElementsAre(HasSubstr("-Xss3m '-Dfixture.option=a b'")));
  ASSERT_EQ(measurement.files.size(), 2U);
  EXPECT_GT(fs::file_size(measurement.files[0]), 0U);
  EXPECT_THAT(ProcessesWith("MARK", mark), IsEmpty());
  EXPECT_THAT(project.warnings(), UnorderedElementsAre(HasSubstr("remove `isolation: suite`"),
                                                       HasSubstr("runs tests in parallel")));
}

TEST_F(MavenJunit4, HprofFindsTheTestsInEveryIsolation) {
  project.UseHprof();
  project.SetVariable("FIXTURE_JAVA", "1.8");
  project.workload().set_skip_parameterised(true);
  project.workload().add_exclude_tests("fixture.MannersTest.*");
  project.workload().add_exclude_tests("*.fails");
  project.workload().add_exclude_tests("WorkTest");
  project.workload().add_include_tests("fixture.?????*");
  Workload& workload = project.Build();
  proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(LeftOut(tests), Contains(Pair("fixture.TableTest.eachRow", HasSubstr("Gin"))));
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("\"WorkTest\" in tests.exclude matches no")));

  // The pom turns reuseForks off.
  EXPECT_EQ(workload.Measure(tests).jvms, 4U);
  // As in a list of release 0.1.0.
  tests.clear_has_jvm_per_class();
  for (const auto& [isolation, jvms] : {std::pair{proto::Workload::ISOLATION_BUILD, 1U},
                                        std::pair{proto::Workload::ISOLATION_CLASS, 4U},
                                        std::pair{proto::Workload::ISOLATION_METHOD, 6U}}) {
    project.workload().set_isolation(isolation);
    const Measurement measurement = workload.Measure(tests);
    EXPECT_EQ(measurement.jvms, jvms);
    EXPECT_THAT(measurement.failed_tests, IsEmpty());
    ExpectTheWork(measurement.profile);
  }
}

TEST_F(MavenJunit4, ALaterJobMeasuresTheListOfAnEarlierOneInAnotherFolder) {
  project.jdk = 8;
  project.workload().add_include_tests("fixture.WorkTest.*");
  Workload& first = project.Build();
  const proto::TestList tests = first.SelectTests();
  EXPECT_THAT(LeftOut(tests),
              Contains(Pair("fixture.OldTest.testKept", "not included by tests.include")));

  Project later("maven-junit4");
  later.jdk = 8;
  Workload& second = later.Build();
  ExpectTheWork(second.Measure(tests).profile);
  EXPECT_EQ(first.Dependencies(), second.Dependencies());
  EXPECT_NE(first.Dependencies(), Digest().Finish());
}

TEST_F(MavenJunit4, MavenItselfCanLaunchTheTests) {
  project.workload().set_launcher(proto::Workload::LAUNCHER_BUILD_TOOL);
  project.workload().set_isolation(proto::Workload::ISOLATION_SUITE);
  project.SetVariable("FIXTURE_JAVA", "17");
  project.workload().add_exclude_tests("fixture.Member.*");
  // Surefire cannot bear a flood that has no line ends, or a test that reads its input.
  fs::remove(project.checkout() / "src/test/java/fixture/MannersTest.java");
  project.workload().add_exclude_tests("*.fails");
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  EXPECT_THAT(Names(tests.tests()),
              UnorderedElementsAre("fixture.LaunchTest.findsTheFilesOfTheBuild",
                                   "fixture.LaunchTest.hasTheSettingsOfTheBuild",
                                   "fixture.TableTest.eachRow", "fixture.WorkTest.deep",
                                   "fixture.WorkTest.inherited"));
  EXPECT_THAT(LeftOut(tests), Contains(Pair("fixture.OldTest", HasSubstr("exits or halts"))));

  const Measurement measurement = workload.Measure(tests);
  EXPECT_EQ(measurement.jvms, 1U);
  EXPECT_THAT(measurement.failed_tests, IsEmpty());
  EXPECT_THAT(measurement.commands, ElementsAre(HasSubstr("mvn ")));
  ExpectTheWork(measurement.profile);
}

}  // namespace
}  // namespace hotgrid::testing
