#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

TEST(Engines, NoTestIsLostMergedOrGivenAnothersSamples) {
  REQUIRE_AVAILABLE(JdkHome(17), "JDK 17");
  Project project("maven-engines");
  project.job().mutable_recipe()->mutable_profiler()->set_type("async");
  project.workload().add_exclude_tests("*(huge)*");
  project.workload().add_exclude_tests("fixture.UnwantedTest.*");
  Workload& workload = project.Build();
  const proto::TestList tests = workload.SelectTests();
  const std::map<std::string, std::string> tests_by_method = {
      {"one", "BracketsTest.sorts (small) lists"}, {"two", "DynamicTest.a list > grows"},
      {"three", "DynamicTest.a list > shrinks"},   {"four", "NamesakesTest.counts()"},
      {"five", "NamesakesTest.counts(int)"},       {"six", "ParallelTest.works"},
      {"seven", "ParallelTest.works #2"},          {"eight", "ParallelTest.works for #row"}};
  std::vector<std::string> names = {"fixture.OldBracketsTest.adds (small)"};
  for (const auto& [method, test] : tests_by_method) names.push_back("fixture." + test);
  EXPECT_THAT(Names(tests.tests()), ::testing::UnorderedElementsAreArray(names));
  EXPECT_THAT(Names(tests.failed()), IsEmpty());
  constexpr char kExcluded[] = "excluded by tests.exclude";
  EXPECT_THAT(LeftOut(tests),
              UnorderedElementsAre(Pair("fixture.BracketsTest.sorts (huge) lists", kExcluded),
                                   Pair("fixture.OldBracketsTest.adds (huge)", kExcluded),
                                   Pair("fixture.DynamicTest.is disabled", "disabled"),
                                   Pair("fixture.UnwantedTest", kExcluded)));

  const auto expect_own_samples = [&](uint32_t jvms) {
    const Measurement measurement = workload.Measure(tests);
    EXPECT_EQ(measurement.jvms, jvms);
    for (const auto& [method, test] : tests_by_method) {
      EXPECT_THAT(TestsThatCalled("fixture.Work." + method + "()", measurement.profile),
                  ElementsAre("fixture." + test));
    }
  };
  expect_own_samples(1);
  // The two tests of Kotest share a JVM, since neither can run alone.
  project.workload().set_isolation(proto::Workload::ISOLATION_METHOD);
  expect_own_samples(names.size() - 1);
  EXPECT_THAT(project.warnings(), ElementsAre(HasSubstr("runs tests in parallel")));
}

}  // namespace
}  // namespace hotgrid::testing
