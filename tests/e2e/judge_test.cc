#include <fmt/core.h>

#include <csignal>

#include "common/text.h"
#include "tests/e2e/lab.h"

// `hotgrid judge`, on a command whose score is known and on a project with tests.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

class JudgeLab : public Lab {
 protected:
  std::vector<std::string> Verdicts() const {
    return Query("SELECT version, verdict FROM judgements ORDER BY version");
  }
  std::string ReasonOf(const std::string& version) const {
    return Query("SELECT reason FROM judgements WHERE version = '" + version + "'").at(0);
  }
  Captured Judge(const std::string& flags = "", int status = 0) const {
    return Shell("hotgrid judge grid.yaml --no-profile --no-report " + flags, status);
  }
};

class JudgingScores : public JudgeLab {
 protected:
  JudgingScores() {
    CopyIn("tests/fixtures/scored");
    WriteGrid("judge: {by: cost}");
  }

  void WriteGrid(const std::string& keys) const {
    WriteMatrix(
        fmt::format("projects: {{p: {}}}\nprofilers: none\nrepeats: 2\n{}\n", kScored, keys));
  }
  void Try(const std::string& name, const std::string& edit) const {
    WritePatch("tries/" + name + ".patch", "scored", edit);
  }
  void SetEnv(const std::string& map) const {
    Shell(ShellWords({"sed", "-i", "s|source:|env: " + map + ", &|", "grid.yaml"}));
  }
};

TEST_F(JudgingScores, EachVersionGetsItsVerdictAndTheTrialIsPacked) {
  Try("less", "echo 80 >cost");
  Try("twin", "echo 80 >cost");
  Try("more", "echo 125 >cost");
  Try("near", "echo 100.1 >cost");
  Try("fails", "rm cost; echo 'exit 3' >run");
  WriteFile(Path("tries/junk.patch"), "This is no patch.\n");
  const std::string csv = Judge("--format csv").output;
  EXPECT_THAT(csv, StartsWith("project,version,verdict,ratio,low,high,rounds,reason"));
  EXPECT_THAT(Verdicts(), ElementsAre("try-fails|broken", "try-junk|broken", "try-less|faster",
                                      "try-more|slower", "try-near|same", "try-twin|faster"));
  EXPECT_THAT(Query("SELECT round(ratio, 3), low <= ratio AND ratio <= high FROM judgements "
                    "WHERE version IN ('try-less', 'try-more') ORDER BY version"),
              ElementsAre("0.8|1", "1.25|1"));
  EXPECT_THAT(ReasonOf("try-junk"), HasSubstr("No valid patches"));
  EXPECT_THAT(ReasonOf("try-twin"), HasSubstr("builds the same as try-less"));

  const std::vector<std::string> attempts = Query("SELECT count(*) FROM attempts");
  EXPECT_THAT(Judge("--fail-on slower", 1).errors, HasSubstr("p@try-more is slower"));
  EXPECT_THAT(Judge("--fail-on undecided").output, HasSubstr("try-less is 20% faster ("));
  EXPECT_EQ(Query("SELECT count(*) FROM attempts"), attempts);

  Shell(
      "hotgrid pack --output grid.tar.zst && hotgrid verify grid.tar.zst && "
      "hotgrid unpack grid.tar.zst unpacked");
  // A reason may quote another program, so the package's table lacks it.
  const std::string packed = ReadFile(Path("unpacked/judgements.csv"));
  EXPECT_EQ(Lines(packed).size(), 7U);
  for (const std::string_view line : Lines(packed)) EXPECT_THAT(csv, HasSubstr(std::string(line)));
}

TEST_F(JudgingScores, AScoreIsJudgedInItsOwnDirection) {
  Try("more", "echo 125 >cost");
  SetEnv("{UNIT: ops/s}");
  Judge();
  EXPECT_THAT(Query("SELECT verdict, round(ratio, 3) FROM judgements"), ElementsAre("faster|0.8"));

  Shell("rm -r results; sed -i s,ops/s,points, grid.yaml");
  EXPECT_THAT(Judge("", 1).errors, HasSubstr("set `judge.better`"));
  Shell("rm -r results; sed -i 's/by: cost/&, better: lower/' grid.yaml");
  Judge();
  EXPECT_THAT(Verdicts(), ElementsAre("try-more|slower"));
}

TEST_F(JudgingScores, OneFailureOfACommandCondemnsNoVersion) {
  SetEnv(fmt::format("{{ONCE: '{}'}}", Path("once").native()));
  Try("less", R"(echo 80 >cost; sed -i '2i mkdir "$ONCE" \&\& exit 1' run)");
  Judge();
  EXPECT_TRUE(fs::exists(Path("once")));
  EXPECT_THAT(Verdicts(), ElementsAre("try-less|faster"));
}

TEST_F(JudgingScores, MoreRoundsGoOnFromAnUndecidedTrial) {
  Try("less", "echo 80 >cost");
  WriteGrid("judge: {by: cost, rounds: 3}");
  Judge();
  EXPECT_THAT(Query("SELECT verdict, rounds FROM judgements"), ElementsAre("undecided|3"));
  EXPECT_THAT(ReasonOf("try-less"), HasSubstr("more rounds would decide it"));
  WriteGrid("judge: {by: cost}");
  Judge();
  EXPECT_THAT(Verdicts(), ElementsAre("try-less|faster"));
}

TEST_F(JudgingScores, AnInterruptedTrialKeepsItsRounds) {
  Try("less", "echo 80 >cost");
  SetEnv(fmt::format("{{RUNS: '{}'}}", Path("runs").native()));
  WriteFile(Path("runs.hold"), "");
  WriteFile(Path("runs"), "");
  {
    Child judge(ShellCommand("exec hotgrid judge grid.yaml"), {});
    ASSERT_TRUE(testing::Eventually(
        [&] { return Lines(ReadFile(Path("runs"))).size() >= 10 || judge.EndsWithin({}); }));
    kill(judge.pid(), SIGINT);
    judge.EndsWithin(std::chrono::minutes(5));
  }
  const std::vector<std::string> before = Query("SELECT * FROM timings ORDER BY round");
  EXPECT_THAT(before, Not(IsEmpty()));
  fs::remove(Path("runs.hold"));
  Judge();
  EXPECT_THAT(Verdicts(), ElementsAre("try-less|faster"));
  EXPECT_EQ(Query(fmt::format("SELECT * FROM timings ORDER BY round LIMIT {}", before.size())),
            before);
}

TEST_F(JudgingScores, APatchOrARefNeedsNoEditAndAnEditedPatchIsJudgedAgain) {
  Commit("scored");
  Shell("cd scored && git checkout -q -b next && echo 50 >cost");
  Commit("scored");
  Shell("cd scored && git checkout -q -");
  WriteMatrix("projects: {p: {source: scored, build: 'true', command: ./run}}\njudge: {by: cost}");
  Judge("--ref next");
  EXPECT_THAT(Query("SELECT version, round(ratio, 3) FROM judgements"), ElementsAre("next|0.5"));

  for (const auto& [cost, verdict] : {std::pair("80", "fix|faster"), {"125", "fix|slower"}}) {
    WritePatch("fix.patch", "scored", fmt::format("echo {} >cost; rm -rf .git ../a/.git", cost));
    Judge("--patch fix.patch");
    EXPECT_THAT(Verdicts(), ElementsAre(verdict));
  }
}

TEST_F(JudgingScores, CellsTakeTurnsOnOneBuildEach) {
  Try("less", "echo 80 >cost");
  WriteGrid("");
  Shell("sed -i 's/repeats: 2/repeats: 3/' grid.yaml && hotgrid run grid.yaml");
  EXPECT_THAT(Query("SELECT repeat FROM repeats ORDER BY started_at"),
              ElementsAre("1", "1", "2", "2", "3", "3"));
  EXPECT_THAT(Query("SELECT count(*) FROM attempts"), ElementsAre("2"));
  EXPECT_THAT(Shell("hotgrid compare p/none/default/cpu p@try-less/none/default/cpu").output,
              Not(HasSubstr("did not take turns")));
}

class JudgingTests : public JudgeLab {
 protected:
  JudgingTests() { CopyIn("tests/fixtures/judged"); }

  void WriteGrid(const std::string& keys = "") const {
    WriteMatrix("projects: {p: {source: judged, versions: {try: {each: tries}}, " + keys +
                "}}\nrepeats: 2\njudge: {rounds: 30}");
  }
  void Try(const std::string& name, const std::string& main, const std::string& test = "") const {
    WritePatch("tries/" + name + ".patch", "judged",
               ShellWords({"sed", "-i", main, "src/main/java/judged/Sums.java"}) + " && " +
                   ShellWords({"sed", "-i", test, "src/test/java/judged/SumsTest.java"}));
  }
};

TEST_F(JudgingTests, NoWrongPatchPasses) {
  Try("comment", "1i // A comment moves every line.");
  Try("constant", "s/FIRST = 1/FIRST = 0/");
  Try("disabled", "/sleep/d; s/sum += i/sum -= i/", "s/public void adds/@org.junit.Ignore &/");
  Try("dropped", "/sleep/d", "/@Test/{N;s/@Test\\(.*adds\\)/\\1/}");
  Try("edited", "/sleep/d; s/sum += i/sum -= i/", "s/(Long.parse/(-Long.parse/");
  Try("endless", "s/i++)/)/");
  Try("right", "/sleep/d");
  Try("typo", "s/return sum/return total/");
  Try("wrong", "/sleep/d; s/i <= last/i < last/");
  WriteGrid();
  const std::string output = Shell("hotgrid judge grid.yaml").output;
  EXPECT_THAT(Verdicts(),
              ElementsAre("try-comment|identical", "try-constant|broken", "try-disabled|broken",
                          "try-dropped|broken", "try-edited|broken", "try-endless|broken",
                          "try-right|faster", "try-typo|broken", "try-wrong|broken"));
  EXPECT_THAT(ReasonOf("try-constant"), HasSubstr("judged.SumsTest.startsAtOne fails"));
  EXPECT_THAT(ReasonOf("try-dropped"), HasSubstr("judged.SumsTest.adds is gone or disabled"));
  EXPECT_THAT(ReasonOf("try-endless"), HasSubstr("hangs"));
  EXPECT_THAT(ReasonOf("try-typo"), HasSubstr("Sums.java:12: error"));
  EXPECT_THAT(ReasonOf("try-right"), HasSubstr("it changes judged.Sums.upTo(int)"));
  EXPECT_THAT(output, AllOf(StartsWith("try-right is "), HasSubstr("passes all 4 tests")));
  EXPECT_THAT(Query("SELECT DISTINCT cell FROM repeats ORDER BY cell"),
              ElementsAre("p/async/default/cpu", "p@try-right/async/default/cpu"));
  EXPECT_THAT(Shell("hotgrid compare p/async/default/cpu p@try-right/async/default/cpu").output,
              HasSubstr(output.substr(0, output.find(')'))));
  EXPECT_THAT(Shell(ShellWords({"python3", testing::SourcePath("tests/e2e/report_text.py"),
                                "results/grid.html"}))
                  .output,
              HasSubstr("try-right is "));
}

// No count of calls links the second test to the method.
TEST_F(JudgingTests, ATestThatOnlyReadsACachedResultStillCondemnsAPatch) {
  WriteFile(Path("judged/src/test/java/judged/CacheTest.java"), R"(package judged;
@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class CacheTest {
  static int cached;
  @org.junit.Test public void fills() { cached = Sums.twice(3); }
  @org.junit.Test public void reads() { org.junit.Assert.assertEquals(0, cached); }
})");
  Try("other", "s/3 ? 0/3 ? 1/");
  WriteGrid();
  Shell("hotgrid judge grid.yaml");
  EXPECT_THAT(Verdicts(), ElementsAre("try-other|broken"));
  EXPECT_THAT(ReasonOf("try-other"), HasSubstr("judged.CacheTest.reads fails"));
}

TEST_F(JudgingTests, APatchGainsNothingByDoingLessOfATest) {
  Try("assumption", "s/return true/return false/");
  Try("failing", "s/2 . number/-1/");
  Try("fewer", "s/{1, 2, 3}/{1, 3}/");
  WritePatch("tries/data.patch", "judged", "echo 11 >sum.txt");
  WritePatch("tries/readme.patch", "judged", "echo Sums >README");
  WriteGrid("env: {STRICT: 'yes'}");
  Judge();
  EXPECT_THAT(Verdicts(),
              ElementsAre("try-assumption|broken", "try-data|broken", "try-failing|broken",
                          "try-fewer|broken", "try-readme|identical"));
  EXPECT_THAT(ReasonOf("try-assumption"), HasSubstr("judged.SumsTest.adds is skipped"));
  EXPECT_THAT(ReasonOf("try-readme"), HasSubstr("README were tested, and not timed"));
}

// A file that no compiler reads makes the build a clean one.
TEST_F(JudgingTests, AnIncrementalBuildGivesTheClassesOfACleanOne) {
  Try("incremental", "/sleep/d");
  WritePatch("tries/whole.patch", "judged",
             "sed -i /sleep/d src/main/java/judged/Sums.java; echo >>pom.xml");
  WriteGrid();
  Judge();
  EXPECT_THAT(ReasonOf("try-whole"), HasSubstr("builds the same as try-incremental"));
  EXPECT_THAT(Shell("hotgrid logs p@try-whole").output,
              AllOf(HasSubstr("try-whole gets a clean build"),
                    Not(HasSubstr("try-incremental gets a clean"))));
}

TEST_F(JudgingTests, AFlakyTestCondemnsNoVersionAndIsNamed) {
  Try("right", "/sleep/d");
  Try("wrong", "s/i <= last/i < last/");
  WriteGrid(fmt::format("env: {{FLAKY: '{}'}}", Path("flaky").native()));
  Judge();
  EXPECT_THAT(Verdicts(), ElementsAre("try-right|faster", "try-wrong|broken"));
  EXPECT_THAT(ReasonOf("try-right"), HasSubstr("except judged.SumsTest.isFlaky"));
}

TEST_F(JudgingTests, WithGradle) {
  const std::optional<fs::path> gradle = testing::ToolPath("gradle");
  REQUIRE_AVAILABLE(gradle, "Gradle");
  WriteScript("bin/gradle", "exec " + ShellWords({*gradle}) + " \"$@\"");
  fs::remove(Path("judged/pom.xml"));
  WriteFile(Path("judged/settings.gradle"), "");
  WriteFile(Path("judged/build.gradle"),
            "apply plugin: 'java'\nrepositories { mavenCentral() }\n"
            "dependencies { testImplementation 'junit:junit:4.13.2' }\n");
  Try("right", "/sleep/d");
  Try("wrong", "s/i <= last/i < last/");
  WriteGrid();
  Judge();
  EXPECT_THAT(Verdicts(), ElementsAre("try-right|faster", "try-wrong|broken"));
}

}  // namespace
}  // namespace hotgrid
