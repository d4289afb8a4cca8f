// Grids on several real workers.

#include <fmt/core.h>

#include <csignal>

#include "common/digest.h"
#include "common/text.h"
#include "tests/remote/remote_lab.h"

namespace hotgrid {
namespace {

class Placing : public RemoteLab {
 protected:
  // As "PROJECT on WORKER: REPEATS".
  std::vector<std::string> Places() const {
    return Query(
        "SELECT substr(cell, 1, 1) || ' on ' || worker || ': ' || count(*) FROM repeats "
        "GROUP BY substr(cell, 1, 1), worker");
  }
};

TEST_F(Placing, AProjectSharesOneWorkerUnlessItsCellsMayPart) {
  StartWorker("a");
  StartWorker("b");
  WriteGrid({"p", "q: worker: a"}, "repeats: 2\nbatch: 1\nmetrics: [cpu]\norder: shuffled");
  Shell(
      "sed -i 's/^profilers.*/profilers: {hprof: , two: {type: hprof}}/' grid.yaml; hotgrid run "
      "grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on b: 4", "q on a: 4"));
  EXPECT_THAT(Query("SELECT repeat FROM repeats WHERE worker = 'a' ORDER BY started_at"),
              ElementsAre("1", "1", "2", "2"));

  Shell(
      "sed -i '/^  q:/d; s/^order.*/placement: cell/' grid.yaml && rm -r results && hotgrid run "
      "grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on a: 2", "p on b: 2"));
}

TEST_F(Placing, AProjectGoesOnlyWhereItsJdkIs) {
  REQUIRE_AVAILABLE(testing::JdkHome(17), "JDK 17");
  StartWorker("a", {.before = "export JAVA_HOME=" + testing::JdkHome(17)->native()});
  StartWorker("b");
  WriteGrid({"p", "q"}, "repeats: 1");
  Shell("hotgrid run grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on b: 1", "q on b: 1")) << "a's default JDK has no HPROF";

  WriteGrid({"r"}, "jdks: [99]");
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 2).errors,
              HasSubstr("grid.yaml:1:8: a: there is no JDK 99"));
  EXPECT_THAT(Shell("hotgrid workers grid.yaml", 1).output, HasSubstr("unfit"));
}

TEST_F(Placing, SourcesPatchesAndLargeResultsTravel) {
  // The worker cannot clone, so a repository that only we have must arrive as its files.
  WriteScript("a/bin/git", "case $* in *clone*) exit 1; esac\nexec " +
                               ShellWords({*FindOnPath("git")}) + " \"$@\"");
  StartWorker("a", {.before = R"(PATH="$LAB/a/bin:$PATH")"});
  Shell("head -c 9000000 /dev/urandom >planted/big");
  Commit("planted");
  WriteFile(Path("fix.diff"), "--- /dev/null\n+++ b/patched\n@@ -0,0 +1 @@\n+the patch came\n");
  WriteGrid({"p: patches: [fix.diff]"}, "repeats: 1\nkeep_recordings: true");
  Shell(
      R"(sed -i "s|source: planted|source: 'file://$PWD/planted'|;)"
      R"( s/'true'/'base64 big; sha256sum big; cat patched'/" grid.yaml && hotgrid run grid.yaml)");

  const std::string log = Shell("hotgrid logs p/hprof/default/cpu").output;
  EXPECT_GT(log.size(), 8U << 20);
  EXPECT_THAT(
      log.substr(log.size() - 4000),
      ::testing::AllOf(HasSubstr(DigestOfFile(Path("planted/big"))), HasSubstr("the patch came")));
  EXPECT_THAT(Shell("hotgrid top results/*.recordings/p/*/*/*/*/repeat-1/*").output,
              HasSubstr("planted.Cpu.heavy"));
}

TEST_F(Placing, TheCertificatesAreNoPartOfASourceThatHoldsThem) {
  StartWorker("a");
  WriteGrid({"p"}, "repeats: 1");
  Shell(
      "cp -r certs planted/ && sed -i \"s/'true'/'! find . | grep pem'/\" grid.yaml && hotgrid run "
      "grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on a: 1"));
}

TEST_F(Placing, AWorkerThatFailsEveryJobIsSetAside) {
  WriteScript("a/bin/work", "exit 1");
  StartWorker("a", {.before = R"(PATH="$LAB/a/bin:$PATH")"});
  StartWorker("b");
  WriteGrid({"p", "q", "r"}, "repeats: 1\nretries: 0");
  EXPECT_THAT(Shell("hotgrid run grid.yaml").errors, HasSubstr("a is set aside"));
  EXPECT_THAT(Places(), ElementsAre("p on b: 1", "q on b: 1", "r on b: 1"));
}

TEST_F(Placing, AnIdleWorkerTakesOverWhatAnotherHasNotStarted) {
  StartWorker("a");
  StartWorker("b", {.before = R"(PATH="$LAB/b/bin:$PATH")"});
  WriteScript("bin/compile", "true");
  WriteScript("b/bin/compile", R"sh(until [ "$(wc -l <"$LAB/ran")" = 3 ]; do sleep 0.1; done)sh");
  WriteGrid({"p", "q", "r", "s"}, "repeats: 1");
  Shell("sed -i \"s/'true'/compile/\" grid.yaml && hotgrid run grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on a: 1", "q on b: 1", "r on a: 1", "s on a: 1"));
}

TEST_F(Placing, AWorkerThatStaysAwayHoldsUpOnlyItsOwnProjectsWhichCanBeMoved) {
  StartWorker("a");
  WriteGrid({"p"}, "repeats: 2");
  HoldAt(2);
  StartRun();
  ASSERT_TRUE(IsReached());
  kill(RunPid(), SIGINT);
  EXPECT_EQ(EndOfRun(), "exited with status 130");
  EXPECT_THAT(RunLog(), HasSubstr("the workers carry on"));
  StartWorker("b");
  StopWorker("a");
  Release();

  WriteGrid({"p", "q"}, "repeats: 2\ntimeouts: {away: 1s}");
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 1).output, HasSubstr("--move-from a"));
  EXPECT_THAT(Places(), ElementsAre("p on a: 1", "q on b: 2"));
  EXPECT_THAT(
      Shell("sed '/^  a:/d' grid.yaml >less.yaml && hotgrid run less.yaml --store results/grid.db",
            2)
          .errors,
      HasSubstr("belongs on the worker a, which is not in `workers`"));
  Shell("hotgrid run grid.yaml --move-from a");
  EXPECT_THAT(Places(), ElementsAre("p on b: 2", "q on b: 2"));

  // What it measures when it is back joins nothing, and it is free again.
  StartWorker("a");
  ASSERT_TRUE(testing::Eventually([&] { return Runs() == 7; }));
  Shell("hotgrid run grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on b: 2", "q on b: 2"));
  EXPECT_THAT(ListFolder(Path("a/state/jobs")), IsEmpty());
}

TEST_F(Placing, AWorkerThatIsAwayDoesNotUndoASkip) {
  StartWorker("a");
  StartWorker("b");
  const auto run = [&](const std::vector<std::string>& projects, const std::string& keys) {
    WriteGrid(projects, keys + "\ntimeouts: {away: 1s}");
    return Shell(
               "sed -i 's/^profilers.*/profilers: [hprof, perf]/' grid.yaml; hotgrid run grid.yaml")
        .output;
  };
  run({"p"}, "repeats: 1");
  StopWorker("b");
  EXPECT_THAT(run({"p", "q"}, "repeats: 2"), HasSubstr("perf needs JDK 17"));
  EXPECT_THAT(Places(), ElementsAre("p on a: 2", "q on a: 2"));
}

TEST_F(Placing, ACloneDoesNotPassForAWorkerThatWasRemoved) {
  StartWorker("a");
  StartWorker("b");
  WriteFile(Path("b/root/etc/machine-id"), "a");
  WriteGrid({"p", "q"}, "repeats: 1");
  Shell("hotgrid run grid.yaml");
  EXPECT_THAT(
      Shell("sed -i '/^  b:/d; s/^repeats.*/repeats: 2/' grid.yaml; hotgrid run grid.yaml", 2)
          .errors,
      HasSubstr("belongs on the worker b"));

  // A true renaming holds from then on.
  WriteGrid({"p", "q"}, "repeats: 2");
  Shell("sed -i 's/^  b:/  z:/' grid.yaml; hotgrid run grid.yaml --move-from z");
  EXPECT_THAT(Places(), ElementsAre("p on a: 2", "q on a: 2"));
}

TEST_F(Placing, JobsAreCollectedEvenWhereTheirSourceHasGoneButFollowANewOrder) {
  StartWorker("a");
  Commit("planted");
  const auto interrupt_at = [&](int run, const std::string& keys) {
    WriteGrid({"p", "q"}, "repeats: 3\nbatch: 1\n" + keys);
    Shell(R"(sed -i "s|source: planted|source: 'file://$PWD/planted'|" grid.yaml)");
    HoldAt(run);
    StartRun();
    ASSERT_TRUE(RunSays("have all their jobs"));
    ASSERT_TRUE(IsReached());
    kill(RunPid(), SIGINT);
    EndOfRun();
  };
  interrupt_at(1, "");
  interrupt_at(2, "order: shuffled");
  fs::rename(Path("planted"), Path("gone"));
  StartRun();
  ASSERT_TRUE(RunSays("repeats to measure"));
  Release();
  EXPECT_EQ(EndOfRun(), "exited with status 1") << "the source still cannot be read";
  EXPECT_THAT(Query("SELECT repeat FROM repeats ORDER BY started_at"),
              ElementsAre("1", "1", "2", "2", "3", "3"));
}

TEST_F(Placing, CancelEndsTheJobsAndKeepsTheirRepeatsAlsoUnderANewName) {
  StartWorker("a");
  WriteGrid({"p", "q"}, "repeats: 2");
  HoldAt(2);
  StartRun();
  ASSERT_TRUE(IsReached());
  kill(RunPid(), SIGKILL);
  EndOfRun();
  EXPECT_THAT(Shell("hotgrid status").output, HasSubstr("left with a"));
  EXPECT_THAT(Shell("hotgrid workers grid.yaml").output, HasSubstr("holds 2 jobs"));
  EXPECT_THAT(Shell("hotgrid cancel grid.yaml").errors, HasSubstr("a: cancelled 2 jobs"));
  EXPECT_THAT(Query("SELECT outcome FROM attempts"), ElementsAre("withdrawn", "withdrawn"));
  EXPECT_THAT(ListFolder(Path("a/state/jobs")), IsEmpty());

  Shell("sed -i 's/^  a:/  z:/' grid.yaml && hotgrid run grid.yaml");
  EXPECT_THAT(Places(), ElementsAre("p on a: 1", "p on z: 1", "q on z: 2"));
}

TEST_F(Placing, ARebootIsRefusedBeforeAnyJobWhereAWorkerCannotDoIt) {
  StartWorker("a");
  StartWorker("b", {.can_reboot = false});
  WriteGrid({"p"}, "reboot: true");
  EXPECT_THAT(
      Shell("hotgrid run grid.yaml", 2).errors,
      HasSubstr(
          "grid.yaml:1:9: the worker b cannot reboot: it was started without --reboot-command"));
  EXPECT_THAT(ListFolder(Path("a/state/jobs")), IsEmpty());
}

TEST_F(Placing, AMachineThatDoesNotComeBackFailsItsAttempt) {
  StartWorker("a");
  WriteFile(Path("a/off"), "");
  WriteGrid({"p"}, "reboot: true\ntimeouts: {reboot: 5s}");
  Shell("hotgrid run grid.yaml", 1);
  EXPECT_THAT(Query("SELECT phase, outcome, cause FROM attempts"),
              ElementsAre("reboot|failed|the machine did not come back from its reboot within 5s"));
}

}  // namespace
}  // namespace hotgrid
