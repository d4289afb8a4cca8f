#include "coordinator/run/setup_search.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

namespace hotgrid {
namespace {

using ::testing::ElementsAre;

// On a machine that has the JDKs 17, its default, and 25, and can install the others.
class SearchingForSetup : public ::testing::Test {
 protected:
  static Tryout NotBuilt(const std::string& cause) {
    return {.phase = "build", .cause = cause, .log = "phase build\n$ mvn"};
  }

  static Tryout Hanging() {
    return {.phase = "test", .log = "phase build\n$ mvn", .slow_test = "a"};
  }

  static Tryout Failing(const std::vector<std::string>& names, uint32_t pass_under_build_tool = 0) {
    proto::TestList tests;
    for (const std::string& name : names) tests.add_failed()->set_class_name(name);
    tests.set_pass_under_build_tool(pass_under_build_tool);
    return {.tests = tests};
  }

  // As in "17/8": built on 17, and run on 8.
  static std::string NameOf(const InitSettings& settings) {
    return fmt::format("{}/{}{}", settings.build_jdk.major(), settings.jdk.major(),
                       settings.launcher == proto::Workload::LAUNCHER_DIRECT ? "" : " tool");
  }

  // Returns the name of the set-up that is chosen.
  std::string Search(const std::map<std::string, Tryout>& tryouts, const Tryout& otherwise) {
    const auto find_jdk = [](const proto::JdkRequest& jdk) -> std::optional<uint32_t> {
      if (jdk.major() == 0) return 17;
      if (jdk.major() != 25 && jdk.install().empty()) return std::nullopt;
      return jdk.major();
    };
    const auto run_tryout = [&](const InitSettings& settings, bool is_patient) {
      const std::string& name = tried.emplace_back(NameOf(settings) + (is_patient ? "!" : ""));
      return tryouts.contains(name) ? tryouts.at(name) : otherwise;
    };
    return NameOf(SearchForSetup({}, {find_jdk, run_tryout}).settings);
  }

  std::vector<std::string> tried;
};

TEST_F(SearchingForSetup, EndsAtTheFirstInWhichTheTestsPass) {
  EXPECT_EQ(Search({{"17/17", Failing({"a"})}}, Failing({})), "8/8");
  EXPECT_THAT(tried, ElementsAre("17/17", "8/8"));
}

TEST_F(SearchingForSetup, StopsWhenTheSameTestsFailOnAnOlderJdk) {
  EXPECT_EQ(Search({{"8/8", Failing({"a", "b"})}}, Failing({"a"})), "17/17");
  EXPECT_THAT(tried, ElementsAre("17/17", "8/8"));
}

TEST_F(SearchingForSetup, StopsWhenTheBuildFailsAlikeOnAnOlderAndANewerJdk) {
  EXPECT_EQ(Search({}, NotBuilt("';' expected")), "17/17");
  EXPECT_THAT(tried, ElementsAre("17/17", "8/17", "25/25"));
}

TEST_F(SearchingForSetup, GoesOnWhileTheCauseNamesTheJdk) {
  EXPECT_EQ(Search({{"21/21", Failing({})}}, NotBuilt("only 21; set build_jdk to a JDK")), "21/21");
}

TEST_F(SearchingForSetup, EndsWithTheFailureThatAnotherJdkWouldNotMend) {
  EXPECT_EQ(Search({{"8/17", NotBuilt("unknown host")}}, NotBuilt("too new; set build_jdk")),
            "8/17");
}

TEST_F(SearchingForSetup, RunsOnTheOldJdkThatBuildsOnlyIfTheTestsNeedIt) {
  const Tryout too_new = NotBuilt("Source option 6");
  EXPECT_EQ(Search({{"17/17", too_new}}, Failing({})), "8/17");
  EXPECT_EQ(Search({{"17/17", too_new}}, Failing({"a"})), "8/17");
  EXPECT_EQ(Search({{"17/17", too_new}, {"8/17", Failing({"a"})}}, Failing({})), "8/8");
}

TEST_F(SearchingForSetup, RunsOnAJdkThatCannotBuild) {
  EXPECT_EQ(Search({{"17/17", Hanging()}, {"17/8", Failing({})}}, NotBuilt("needs 17")), "17/8");
  EXPECT_THAT(tried, ElementsAre("17/17", "8/8", "17/8"));
}

TEST_F(SearchingForSetup, WaitsForATestThatIsSlowOnEveryJdk) {
  EXPECT_EQ(Search({{"17/17!", Failing({})}}, Hanging()), "17/17");
  EXPECT_THAT(tried, ElementsAre("17/17", "8/8", "17/17!"));
}

TEST_F(SearchingForSetup, UsesTheBuildToolOnlyWhereThatHelps) {
  EXPECT_EQ(Search({{"17/17 tool!", Failing({})}}, Failing({"a"}, 1)), "17/17 tool");
  EXPECT_THAT(tried, ElementsAre("17/17", "17/17 tool!"));
  EXPECT_EQ(Search({}, Failing({"a"}, 1)), "17/17");
}

TEST(ForksForFirstList, AreEnoughForTheSamplesAndFitInAMinute) {
  using std::chrono::seconds;
  EXPECT_EQ(ForksForFirstList(3300, seconds(3)), 4U);
  EXPECT_EQ(ForksForFirstList(0, seconds(1)), 20U);
  EXPECT_EQ(ForksForFirstList(100, seconds(25)), 2U);
  EXPECT_EQ(ForksForFirstList(100, seconds(300)), 1U);
}

}  // namespace
}  // namespace hotgrid
