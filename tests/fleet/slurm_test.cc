#include <fmt/core.h>

#include "common/orphans.h"
#include "tests/fleet/slurm_lab.h"

// Where allocations run, what is refused, and reboots.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

class Slurm : public SlurmLab {};

TEST_F(Slurm, ProjectsRunSideBySideAndEachKeepsItsNode) {
  Hold("a", 1);
  Hold("b", 1);
  Start(Grid({"a", "b"}, "repeats: 2\nbatch: 1\nslurm: {nodes: 2}"));
  AwaitRun("a", 1);
  AwaitRun("b", 1);
  EXPECT_THAT(Allocations("RUNNING"), SizeIs(2));
  const std::string first = NodesOfRuns("a").front() == "node1" ? "a" : "b";
  const std::string second = first == "a" ? "b" : "a";

  // Left to itself, Slurm takes node1 whenever that is idle.
  Release(first, 1);
  AwaitRows("SELECT outcome FROM attempts ORDER BY outcome", {"done", "done", "running"});
  Release(second, 1);
  ASSERT_EQ(Finish(), "exited with status 0");
  Run(Grid({second}, "repeats: 3\nslurm: {nodes: 'node[1-2]'}"));

  EXPECT_THAT(NodesOfRuns(first), ElementsAre("node1", "node1"));
  EXPECT_THAT(NodesOfRuns(second), ElementsAre("node2", "node2", "node2"));
  EXPECT_THAT(Query(fmt::format("SELECT node FROM repeats WHERE cell LIKE '{}/%'", second)),
              ElementsAre("node2", "node2", "node2"));
  EXPECT_THAT(Submissions(),
              AllOf(SizeIs(5), Each(HasSubstr(" --exclusive ")), Each(HasSubstr(" --mem=0 "))));

  const Captured moved = Run(Grid({second}, "repeats: 4\nslurm: {nodes: [node1]}"), 1);
  EXPECT_THAT(moved.errors, HasSubstr("node2, which `nodes` leaves out"));
  EXPECT_THAT(Submissions(), SizeIs(5));
}

TEST_F(Slurm, VersionsAreJudgedInAllocations) {
  CopyIn("tests/fixtures/scored");
  WritePatch("tries/less.patch", "scored", "echo 80 >cost");
  WritePatch("tries/more.patch", "scored", "echo 125 >cost");
  WriteMatrix(fmt::format(
      "projects: {{p: {}}}\njudge: {{by: cost}}\nprofilers: none\nslurm: {{nodes: 2}}", kScored));
  Shell("hotgrid judge grid.yaml");
  EXPECT_THAT(Query("SELECT verdict FROM judgements ORDER BY version"),
              ElementsAre("faster", "slower"));
  EXPECT_THAT(Submissions(), Not(IsEmpty()));
}

TEST_F(Slurm, CallsAreCountedInAnAllocationOfTheirOwn) {
  std::string matrix = Grid({"a"}, "repeats: 1\nslurm: {nodes: 2}");
  Run(matrix.insert(matrix.find("source:"), "count_calls: true, "));
  EXPECT_THAT(Submissions(), SizeIs(2));
  EXPECT_THAT(Query("SELECT calls FROM method_calls WHERE method = 'planted.Cpu.heavy(long)'"),
              ElementsAre("5"));
}

TEST_F(Slurm, CellsOfOneProjectCanBePlacedApart) {
  Hold("a", 1);
  Start(Grid({"a"},
             "repeats: 1\nmetrics: [cpu, memory]\nplacement: cell\n"
             "slurm: {nodes: 2}"));
  AwaitRun("a", 2);
  Release("a", 1);
  ASSERT_EQ(Finish(), "exited with status 0");
  EXPECT_THAT(Query("SELECT node FROM repeats"), UnorderedElementsAre("node1", "node2"));
}

TEST_F(Slurm, AnAllocationHasTheMatrixsSettingsAndNoDaemonOfItsBuild) {
  Hold("a", 1);
  WriteScript("bin/leave-daemon", R"(setsid sh -c 'touch "$LAB/up"; exec sleep 900' >&- 2>&- &
until [ -e "$LAB/up" ]; do sleep 0.1; done)");
  // A user's defaults must not hide the allocation, nor make sbatch wait for its end.
  SetVariable("SQUEUE_PARTITION", "main");
  SetVariable("SBATCH_WAIT", "1");
  Start(Grid({"a"},
             "repeats: 1\nkeep_recordings: true\n"
             "slurm: {partition: urgent, nodes: [node2], time: 2h, "
             "args: [--comment=a study, --mem=1]}",
             "BUILD_DAEMON=\"$LAB\" leave-daemon"));
  AwaitRun("a", 1);
  AwaitRows("SELECT phase FROM attempts", {"profile"});
  EXPECT_EQ(Shell("squeue --noheader --partition=urgent --format='%N %l %m %k'").output,
            "node2 2:00:00 1M a study\n");
  EXPECT_TRUE(fs::exists(Path("up")));
  EXPECT_THAT(ProcessesWith("BUILD_DAEMON", Path("up").parent_path().native()), IsEmpty());

  Release("a", 1);
  ASSERT_EQ(Finish(), "exited with status 0");
  EXPECT_THAT(Shell("grep -rl 'CPU SAMPLES END' results | wc -l").output, "1\n");
}

TEST_F(Slurm, WhatCannotWorkIsRefusedBeforeAnyJob) {
  const std::pair<const char*, const char*> refusals[] = {
      {"slurm: {partition: gpu}", "invalid partition specified: gpu"},
      {"slurm: {args: [--nonsense]}", "unrecognized option '--nonsense'"},
      {"slurm: {nodes: 'node[2-3]'}", "has no node \"node3\""},
      {"slurm: {args: [--wait]}", "--wait"},
      {"slurm: {nodes: 1}\nreboot: true", "no RebootProgram"}};
  for (const auto& [keys, message] : refusals) {
    EXPECT_THAT(Run(Grid({"a"}, keys), 2).errors, HasSubstr(message));
  }
  WriteMatrix(Grid({"a"}, "slurm: {partition: gpu}"));
  EXPECT_THAT(Shell("hotgrid workers grid.yaml", 1).output, HasSubstr("invalid partition"));
  EXPECT_THAT(Submissions(), IsEmpty());
}

TEST_F(Slurm, AnAllocationThatIsTooLongForItsPartitionDoesNotWaitForEver) {
  EXPECT_THAT(Run(Grid({"a"}, "slurm: {time: 48h}"), 1).errors, HasSubstr("lower `slurm.time`"));
  EXPECT_THAT(Submissions(), SizeIs(1));
}

// The cluster has no accounting database, and so no QOS.
TEST_F(Slurm, ALimitOfAQosIsExplainedWhetherSlurmRefusesTheJobOrLetsItWait) {
  const std::string matrix = Grid({"a"}, "slurm: {time: 2h}");
  Intercept("sbatch", R"sh(if [ -e "$LAB/deny" ]; then
  echo 'sbatch: error: QOSMaxWallDurationPerJobLimit' >&2
  echo 'allocation failure: Job violates accounting/QOS policy' >&2
  exit 1
fi)sh");
  WriteFile(Path("deny"), "");
  EXPECT_THAT(Run(matrix, 2).errors, HasSubstr("your QOS or account allows no allocation so long"));
  fs::remove(Path("deny"));

  Occupy();
  Intercept("squeue", R"sh(case $* in *--name=hotgrid-*)
  found=$(PATH=${PATH#*:} squeue "$@") || exit
  echo "$found" | sed '/^PENDING/s/[^|]*$/QOSMaxWallDurationPerJobLimit/; /^$/d'; exit
esac)sh");
  EXPECT_THAT(Run(matrix, 1).errors, HasSubstr("your QOS or account allows no allocation so long"));
  EXPECT_THAT(Submissions(), SizeIs(1));
  Vacate();
  Await("the other jobs to end", [&] { return Processes().empty(); });
}

// The tests run as root, whom Slurm would allow it.
TEST_F(Slurm, ARefusedRebootIsExplainedAndNotTriedAgain) {
  WriteScript(ClusterPath("reboot").native(), "exit 1");
  const auto refuse = [&](const std::string& pattern) {
    Intercept("sbatch", "case $* in " + pattern +
                            ") echo 'sbatch: error: Batch job submission failed: "
                            "Access/permission denied' >&2; exit 1; esac");
  };
  const std::string matrix = Grid({"a"}, "reboot: true\nslurm: {nodes: 1}");
  refuse("*--reboot*");
  EXPECT_THAT(Run(matrix, 2).errors, HasSubstr("Slurm refuses --reboot"));
  refuse("*--reboot*--job-name*");
  EXPECT_THAT(Run(matrix, 1).errors, HasSubstr("Slurm refuses --reboot"));
  EXPECT_THAT(Query("SELECT outcome FROM attempts"), ElementsAre("failed"));
}

// No real command sees the request: see cluster_client.sh.
TEST_F(Slurm, ARebootIsAskedForAndMustBeProved) {
  WriteFile(Path("root/etc/machine-id"), "made-up\n");
  WriteFile(Path("root/proc/sys/kernel/random/boot_id"), "boot-0\n");
  WriteFile(Path("root/proc/uptime"), "86400.00 0.00\n");
  SetVariable("HOTGRID_SYSTEM_ROOT", Path("root"));
  // It ignores the first request.
  WriteScript(ClusterPath("reboot").native(), R"sh(cd "$LAB" && echo >>requests
[ "$(wc -l <requests)" != 1 ] || exit 0
echo "boot-$(wc -l <requests)" >root/proc/sys/kernel/random/boot_id
echo 0.00 0.00 >root/proc/uptime)sh");

  Run(Grid({"a"}, "repeats: 2\nbatch: 1\nreboot: true\nslurm: {nodes: 1}"));
  EXPECT_THAT(Query("SELECT phase, outcome, cause FROM attempts ORDER BY attempt"),
              ElementsAre(HasSubstr("reboot|failed|Slurm did not reboot the node"), "profile|done|",
                          "profile|done|"));
  EXPECT_THAT(Query("SELECT boot_id FROM repeats ORDER BY repeat"),
              ElementsAre("boot-2", "boot-3"));
}

}  // namespace
}  // namespace hotgrid
