#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Pair;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

// What is known of a method: "TEST CALLS" for each test, with "-" for none, and "TEST REASON".
std::set<std::string> FactsOf(const proto::Calls& calls, const std::string& label) {
  std::set<std::string> facts;
  const auto add = [&](const auto& ranges, const std::string& what) {
    for (const proto::Calls::Range& range : ranges) {
      for (uint32_t i = range.first(); i <= range.last(); ++i) {
        const std::string& name = calls.tests(static_cast<int>(i)).name();
        facts.insert(name.substr(name.rfind('.') + 1) + " " + what);
      }
    }
  };
  for (const proto::Calls::Method& method : calls.methods()) {
    if (method.label() != label) continue;
    if (const uint64_t outside = method.calls_outside_tests())
      facts.insert(fmt::format("- {}", outside));
    for (const auto& count : method.counts()) add(count.tests(), std::to_string(count.calls()));
    for (const auto& assumed : method.assumptions()) {
      add(assumed.tests(), proto::Calls::Assumption::Reason_Name(assumed.reason()).substr(7));
    }
  }
  return facts;
}

class CountingACommand : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(JdkHome(GetParam()), "this JDK");
    project.jdk = GetParam();
    project.build().set_command("mkdir out && javac -d out src/counted/Main.java");
  }

  void ExpectTheKnownCalls() {
    const proto::Calls calls = project.Build().CountCalls({});
    std::map<std::string, uint64_t> totals;
    for (const auto& method : calls.methods())
      totals[method.label()] = method.calls_outside_tests();
    EXPECT_THAT(
        totals,
        IsSupersetOf({Pair("counted.Main.shortest(int)", 20'000'001U),
                      Pair("counted.Main.onBriefThread()", 1000U),
                      Pair("counted.Main.lambda$main$0(int)", 7U),
                      Pair("counted.Main.<init>()", 3U), Pair("counted.Main.<clinit>()", 1U),
                      Pair("counted.Main$Broken.<clinit>()", 1U), Pair("counted.Main.get()", 3U),
                      Pair("counted.Main.loopsFromItsStart(int)", 1U),
                      Pair("counted.Main$Plugin.work()", 2U), Pair("counted.Main.once()", 2U)}));
    EXPECT_FALSE(totals.contains("counted.Main.never()"));
  }

  Project project{"counted"};
};

TEST_P(CountingACommand, IsExactToTheCall) {
  project.workload().set_command(
      "test -z \"$(java -cp out counted.Main out 2>&1 || echo failed)\"");
  ExpectTheKnownCalls();
  if (GetParam() == 8) return;
  project.build().set_command("javac -d modular module/module-info.java src/counted/Main.java");
  project.workload().set_command("java -p modular -m counted/counted.Main modular");
  ExpectTheKnownCalls();
}

TEST_P(CountingACommand, FailsRatherThanMissCalls) {
  project.workload().set_command("env -u _JAVA_OPTIONS java -cp out counted.Main out");
  EXPECT_THAT([&] { project.Build().CountCalls({}); },
              ThrowsMessage<Error>(HasSubstr("ran without the counting agent")));
}

INSTANTIATE_TEST_SUITE_P(On, CountingACommand, ::testing::Values(8, 17, 25),
                         [](const auto& jdk) { return fmt::format("Jdk{}", jdk.param); });

class CountingTests : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_AVAILABLE(JdkHome(17), "JDK 17"); }

  std::set<std::string> Facts(const std::string& method) const {
    return FactsOf(calls, "fixture.Work." + method);
  }

  Project project{"maven-counted"};
  proto::Calls calls;
};

TEST_F(CountingTests, GivesEachTestItsCallsUnderEveryIsolation) {
  for (const char* glob : {"*Profiled", "*.zFails", "*.hasParameters"})
    project.workload().add_exclude_tests(glob);
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  for (const auto isolation : {proto::Workload::ISOLATION_METHOD, proto::Workload::ISOLATION_CLASS,
                               proto::Workload::ISOLATION_SUITE}) {
    project.workload().set_isolation(isolation);
    calls = workload.CountCalls(tests);
    EXPECT_THAT(Facts("step()"), IsSupersetOf({"a_usesFourThreads 4000000", "b_throws 1"}));
    EXPECT_THAT(Facts("fail()"), ElementsAre("b_throws 1"));
    EXPECT_THAT(Facts("real()"), ElementsAre("mocks 2")) << "a mock does not run the method";
    EXPECT_THAT(Facts("prepare()"),
                UnorderedElementsAre(isolation == proto::Workload::ISOLATION_METHOD ? "- 3" : "- 1",
                                     "a_usesFourThreads SET_UP", "b_throws SET_UP",
                                     "c_leavesAThread SET_UP"));
  }
  const auto later_tests = [](const std::string& reason) {
    return UnorderedElementsAre("c_leavesAThread 1", "c_leavesAThread " + reason, "mocks " + reason,
                                "stresses " + reason, "touches " + reason);
  };
  EXPECT_THAT(Facts("fillTable()"), later_tests("INITIALISER"));
  EXPECT_THAT(Facts("helpInitialiser()"), later_tests("INITIALISER"));
  EXPECT_THAT(Facts("serve(CountDownLatch)"), later_tests("THREAD"));
  for (const proto::Calls::Test& test : calls.tests()) {
    EXPECT_FALSE(test.failed()) << test.name();
    EXPECT_GE(test.seconds(), test.name().ends_with("stresses") ? 0.6 : 1e-9) << test.name();
  }
}

TEST_F(CountingTests, AssumesEveryTestOfAJvmThatTheBuildToolStarts) {
  project.workload().set_launcher(proto::Workload::LAUNCHER_BUILD_TOOL);
  proto::TestList tests;
  for (const char* method : {"a_usesFourThreads", "b_throws"}) {
    proto::Test& test = *tests.add_tests();
    test.set_class_name("fixture.ATest");
    test.set_method(method);
  }
  calls = project.Build().CountCalls(tests);
  EXPECT_THAT(Facts("fail()"),
              ElementsAre("- 1", "a_usesFourThreads SAME_JVM", "b_throws SAME_JVM"));
}

}  // namespace
}  // namespace hotgrid::testing
