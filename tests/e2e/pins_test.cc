#include <fmt/core.h>
#include <sched.h>

#include "tests/e2e/lab.h"

// A cell pools only repeats whose JVMs had the same, and that nothing suspended.

namespace hotgrid {
namespace {

using ::testing::AllOf;

class Pinning : public Lab {
 protected:
  // Each run of the script adds a line to the file `runs`.
  std::string Grid(const std::string& script, int repeats) const {
    WriteScript("bin/workload", "echo >>\"$LAB/runs\"\n" + script);
    return fmt::format(
        "projects: {{p: {{source: planted, command: workload && true}}}}\nprofilers: [none]\n"
        "repeats: {}\nbatch: 1\nretries: 0\n",
        repeats);
  }

  size_t Runs() const { return ReadFile(Path("runs")).size(); }
  std::string Repeats() const { return Query("SELECT count(*) FROM repeats").at(0); }
};

TEST_F(Pinning, OptionsFromTheShellStopTheCellUntilTheyAreRestored) {
  const std::string script = "java $OPTIONS -Dhere=\"$PWD\" -Dscores=$HOTGRID_SCORES -version";
  SetVariable("OPTIONS", "-Dtoken=hunter1");
  Run(Grid(script, 1));
  SetVariable("OPTIONS", "-Dtoken=hunter2");
  EXPECT_THAT(Run(Grid(script, 2), 1).errors,
              AllOf(HasSubstr(": -Dtoken has another value."), Not(HasSubstr("hunter"))));
  SetVariable("OPTIONS", "-Dtoken=hunter1 -Xint");
  EXPECT_THAT(Run(Grid(script, 2), 1).errors, HasSubstr(": -Xint was unset and is now set."));
  EXPECT_EQ(Repeats(), "1");

  SetVariable("OPTIONS", "-Dtoken=hunter1");
  Run(Grid(script, 2));
  EXPECT_EQ(Repeats(), "2");
  Shell("grep -q Dtoken results/grid.db && hotgrid pack --output p && hotgrid unpack p u");
  EXPECT_EQ(Shell("grep -rl Dtoken p u", 1).output, "");
}

TEST_F(Pinning, AnArgLineFromTheShellStopsTheCell) {
  REQUIRE_AVAILABLE(FindOnPath("mvn"), "Maven");
  CopyIn("tests/fixtures/gated");
  Shell("sed -i 's|<properties>|&<argLine>${env.OPTIONS}</argLine>|' gated/pom.xml");
  const std::string matrix =
      "projects: {p: {source: gated, count_calls: false, tests: {include: "
      "['*.works']}}}\nrepeats: ";
  SetVariable("OPTIONS", "-Xmx64m");
  Run(matrix + "1");
  SetVariable("OPTIONS", "-Xmx96m");
  EXPECT_THAT(Run(matrix + "2", 1).errors, HasSubstr(": -Xmx was 64m and is now 96m; the maximum"));
}

TEST_F(Pinning, SurefiresPropertiesStopTheCellUnlessEachBuildHasNewOnes) {
  REQUIRE_AVAILABLE(FindOnPath("mvn"), "Maven");
  CopyIn("tests/fixtures/gated");
  Shell(
      "sed -i 's|surefire-plugin</artifactId>|&<configuration><systemPropertyVariables>"
      "<size>${size}</size><built>${maven.build.timestamp}</built>"
      "</systemPropertyVariables><environmentVariables><SIZE>${size}</SIZE></environmentVariables>"
      "</configuration>|' gated/pom.xml");
  const std::string matrix =
      "projects: {p: {source: gated, count_calls: false, tests: {include: ['*.works']}}}\n"
      "profilers: [none]\nrepeats: ";
  const std::string options = EnvironmentValue("MAVEN_OPTS");
  SetVariable("MAVEN_OPTS", options + " -Dsize=10");
  Run(matrix + "1");
  EXPECT_THAT(Run(matrix + "2").errors, HasSubstr("-Dbuilt has a new value in each build or run"));
  SetVariable("MAVEN_OPTS", options + " -Dsize=20");
  EXPECT_THAT(
      Run(matrix + "3", 1).errors,
      HasSubstr(": -Dsize has another value; the build's variable SIZE has another value."));
  EXPECT_EQ(Repeats(), "2");
}

TEST_F(Pinning, ACellOfAnOldSurefireResumesInAMovedFolder) {
  REQUIRE_AVAILABLE(FindOnPath("mvn"), "Maven");
  CopyIn("tests/fixtures/gated");
  Shell("sed -i s/3.2.5/2.12/ gated/pom.xml");
  const std::string matrix =
      "projects: {p: {source: gated, count_calls: false, tests: {include: ['*.works']}}}\n"
      "profilers: [none]\nrepeats: ";
  WriteMatrix(matrix + "1");
  Shell("hotgrid run grid.yaml --store first/grid.db && mv first results");
  EXPECT_THAT(Run(matrix + "2").errors, Not(HasSubstr("variable")));
  EXPECT_EQ(Repeats(), "2");
}

TEST_F(Pinning, AVariableThatTheProjectNamesStopsTheCell) {
  WriteFile(Path("planted/Size.java"), "System.getenv(\"SIZE\")");
  SetVariable("SIZE", "hunter1");
  SetVariable("TZ", "UTC");
  Run(Grid("java -version", 1));
  SetVariable("SIZE", "hunter2");
  SetVariable("TZ", "Asia/Tokyo");
  EXPECT_THAT(Run(Grid("java -version", 2), 1).errors,
              AllOf(HasSubstr(": the variable SIZE has another value; the variable TZ was \"UTC\" "
                              "and is now \"Asia/Tokyo\"."),
                    Not(HasSubstr("hunter"))));
  EXPECT_EQ(Repeats(), "1");
}

TEST_F(Pinning, ACellResumesFromAnotherLoginAndNamesTheOtherVariables) {
  Run(Grid("java -version", 1));
  SetVariable("SSH_TTY", "/dev/pts/7");
  SetVariable("SPRING_PROFILES_ACTIVE", "large");
  EXPECT_THAT(Run(Grid("java -version", 2)).errors,
              HasSubstr("set it in env: SPRING_PROFILES_ACTIVE\n"));
  EXPECT_THAT(Shell("hotgrid pack --output p && hotgrid unpack p u && cat u/README.md").output,
              HasSubstr("its repeats differ in variables"));
  EXPECT_EQ(Repeats(), "2");
}

TEST_F(Pinning, FewerProcessorsStopTheCell) {
  REQUIRE_FOUND(Shell("nproc").output != "1\n", "a second processor", "use a larger machine");
  Run(Grid("java -version", 1));
  EXPECT_THAT(Run(Grid(fmt::format("taskset -c {} java -version", sched_getcpu()), 2), 1).errors,
              ::testing::ContainsRegex("usable processors was [0-9]+ and is now 1"));
  EXPECT_EQ(Repeats(), "1");
}

TEST_F(Pinning, AValueThatIsNewInEachRunCostsOneRunInAll) {
  const std::string script = "java -Dapp.pid=$$ -version";
  EXPECT_THAT(Run(Grid(script, 2)).errors, HasSubstr("-Dapp.pid has a new value in each"));
  Run(Grid(script, 3));
  EXPECT_EQ(Repeats(), "3");
  EXPECT_EQ(Runs(), 4U);
}

// The JVM waits for its input on a pipe. It is no child of the worker, so only its agent can tell.
TEST_F(Pinning, ARepeatWhoseJvmWasStoppedIsMeasuredAgain) {
  const std::string script = R"sh([ "$(wc -l <"$LAB/runs")" = 1 ] || exec java -version
await() { while grep -h ^State /proc/$!/task/*/status | grep -qv "$1"; do sleep 0.01; done; }
mkfifo pipe
jar t <pipe >/dev/null &
exec 3>pipe
until grep -qs 'Signal Dispatch' /proc/$!/task/*/comm; do sleep 0.01; done
await sleeping; kill -STOP $!; await stopped; kill -CONT $!
exec 3>&-; wait)sh";
  EXPECT_THAT(Run(Grid(script, 1)).errors, HasSubstr("a repeat had to start again"));
  EXPECT_EQ(Runs(), 2U);
  EXPECT_THAT(Query("SELECT outcome FROM attempts"), ElementsAre("done"));
}

TEST_F(Pinning, AWorkloadThatIsAlwaysSuspendedFails) {
  const std::string script = R"sh(group=$(cut -d' ' -f5 /proc/$$/stat)
kill -STOP $group
until grep -q stopped /proc/$group/status; do sleep 0.01; done
kill -CONT $group; sleep 0.2)sh";
  EXPECT_THAT(Run(Grid(script, 1), 1).errors, HasSubstr("suspended in each of 5 tries"));
  EXPECT_EQ(Repeats(), "0");
}

}  // namespace
}  // namespace hotgrid
