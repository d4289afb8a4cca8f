#include <fmt/core.h>

#include "tests/e2e/lab.h"

// What an edit of the matrix, the source or the machine does to results that are there.

namespace hotgrid {
namespace {

using ::testing::AllOf;

class Editing : public Lab {
 protected:
  Captured RunPlanted(const std::string& more, int status = 0) const {
    return Run(kPlanted + more, status);
  }
  std::vector<std::string> Starts() const { return Query("SELECT started_at FROM repeats"); }
};

TEST_F(Editing, MoreRepeatsJoinTheOldOnesAndFewerDeleteNone) {
  RunPlanted("repeats: 1");
  const std::string first = Starts().at(0);
  RunPlanted("repeats: 2\nretries: 0\ntimeouts: {build: 5m}");
  EXPECT_THAT(Starts(), ElementsAre(first, Not(first)));
  RunPlanted("repeats: 1");
  EXPECT_THAT(Starts(), ElementsAre(first, Not(first)));
}

TEST_F(Editing, AChangedSettingStartsAnewAndUndoingItRevives) {
  RunPlanted("repeats: 1");
  const std::vector<std::string> before = Starts();
  const std::string coarse = "repeats: 1\nprofilers: {jfr: {interval: 2ms}}";
  WriteMatrix(kPlanted + coarse);
  EXPECT_THAT(Shell("hotgrid plan grid.yaml --format csv").output,
              HasSubstr(",pending,starts anew: its profiler settings changed"));
  EXPECT_EQ(Starts(), before);

  EXPECT_THAT(RunPlanted(coarse).errors, HasSubstr("keeps 1 repeat as superseded"));
  EXPECT_THAT(Starts(), ElementsAre(Not(before[0])));
  EXPECT_THAT(RunPlanted("repeats: 1").errors, HasSubstr("revived 1 repeat"));
  EXPECT_EQ(Starts(), before);
}

TEST_F(Editing, AnotherAttributionIsRecomputedFromTheStacks) {
  RunPlanted("repeats: 1");
  const std::vector<std::string> before = Starts();
  RunPlanted("repeats: 1\nprofilers: {jfr: {attribute: inclusive}}");
  EXPECT_EQ(Starts(), before);
  EXPECT_THAT(Query("SELECT method FROM hot_methods WHERE rank = 1"),
              ElementsAre("planted.Cpu.main(String[])"));
}

TEST_F(Editing, AFolderChangesWithItsFilesAndNotWithResultsInIt) {
  const std::string matrix =
      "projects: {here: {source: ., build: 'javac -d . planted/src/planted/Cpu.java', "
      "command: java planted.Cpu 10}}\nrepeats: 1\n";
  Run(matrix);
  const std::vector<std::string> before = Starts();
  Run(matrix + "# a comment");
  EXPECT_EQ(Starts(), before);
  Shell("sed -i s/heavy/renamed/ planted/src/planted/Cpu.java");
  EXPECT_THAT(Run(matrix).errors, HasSubstr("its source changed"));
  EXPECT_THAT(Query("SELECT method FROM hot_methods WHERE rank = 1"),
              ElementsAre("planted.Cpu.renamed(long)"));
}

TEST_F(Editing, AnotherJdkBuildStopsTheCellUntilItIsRestarted) {
  const auto jdk17 = testing::JdkHome(17);
  const auto jdk21 = testing::JdkHome(21);
  REQUIRE_AVAILABLE(jdk17 && jdk21, "JDK 17 or 21");
  SetVariable("JAVA_HOME", *jdk17);
  RunPlanted("repeats: 1");
  SetVariable("JAVA_HOME", *jdk21);
  EXPECT_THAT(RunPlanted("repeats: 2", 1).output,
              AllOf(HasSubstr(",failed,1,jdk,"), HasSubstr("--restart planted/jfr/default/cpu")));

  Shell(fmt::format("hotgrid run grid.yaml --restart {}", kPlantedCell));
  EXPECT_THAT(Query("SELECT jdk_build FROM provenance"),
              ElementsAre(HasSubstr(" 21."), HasSubstr(" 21.")));
}

}  // namespace
}  // namespace hotgrid
