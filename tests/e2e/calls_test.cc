// Exact calls, slices and the warm-up, as a user meets them.

#include <fmt/core.h>

#include "common/text.h"
#include "tests/e2e/lab.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;

using Calls = Lab;

TEST_F(Calls, LeadFromAHotMethodToAllItsTests) {
  CopyIn("tests/fixtures/maven-counted");
  Run("projects: {p: {source: maven-counted, tests: {exclude: ['*.mocks']}}}\n"
      "repeats: 2\nprofilers: {async: , leaf: {type: async, attribute: leaf}}\njvms: {default: "
      "[-Dprofiled=true]}");
  EXPECT_THAT(Query("SELECT cell, phase, outcome FROM attempts WHERE kind = 'count'"),
              ElementsAre("p/async/default/cpu|count|done"));
  EXPECT_THAT(
      Query("SELECT DISTINCT method, test, calls FROM method_calls WHERE cell LIKE 'p/leaf/%' "
            "AND (method LIKE '%step()' OR method LIKE '%prepare()') ORDER BY 1, 2"),
      ElementsAre("fixture.Work.prepare()||1",
                  "fixture.Work.step()|fixture.ATest.a_usesFourThreads|4000000",
                  "fixture.Work.step()|fixture.ATest.b_throws|1"));
  EXPECT_THAT(Query("SELECT test, reason FROM assumed_tests WHERE method LIKE '%fillTable()'"),
              Contains("fixture.BTest.touches|static initialiser"));

  const auto top = [&](const std::string& flags) {
    return Shell("hotgrid top p/async/default/cpu " + flags).output;
  };
  const std::string per_call =
      Query(
          "SELECT sum(weight) / 10.0 FROM hot_methods WHERE cell LIKE 'p/async/%' AND method = "
          "'fixture.Work.burn(long)'")
          .at(0);
  const std::string list = top("--format csv");
  // From the method's name on.
  const std::vector<std::string_view> burn =
      Split(std::string_view(list).substr(list.find("fixture.Work.burn")), ',');
  EXPECT_EQ(burn.at(11), "5");
  EXPECT_NEAR(ParseNumber<double>(burn.at(12)).value(), std::stod(per_call), 1);
  EXPECT_THAT(top(""), HasSubstr("The one test fixture.BTest.stresses causes"));
  EXPECT_THAT(top("--method Work.burn --format csv"),
              ContainsRegex("\ntest,fixture.BTest.touches,.*\ntest,fixture.BTest.stresses,"));
  EXPECT_THAT(top("--method Work.burn"), ContainsRegex("worksOnlyWhenProfiled[^\n]* sampled"));
  EXPECT_THAT(top("--method Work.prepare"), AllOf(HasSubstr("b_throws"), HasSubstr("is assumed")));
  EXPECT_THAT(top("--by line --limit 3"), ContainsRegex("Work.java:[0-9]+ .*fixture.Helper.burn"));
  EXPECT_THAT(top("--by thread --limit 1"), HasSubstr("burner"));
  EXPECT_THAT(top("--thread 'burner*' --by test --format csv"),
              ContainsRegex("\n1,fixture.BTest.stresses,[0-9]+,[0-9]+,1(.0)?\n$"));
  EXPECT_THAT(Shell("hotgrid stats --format csv").output,
              ContainsRegex("\ntrue_tests_found,union,p/async/default/cpu,,[01]"));

  Shell("hotgrid export p/async/default/cpu --as gin --output gin");
  const fs::path folder = Path("gin/pASYNCdefaultCPU");
  EXPECT_THAT(ReadFile(folder / "p.merged_union.csv"),
              AllOf(HasSubstr("fixture.BTest.touches [],"), HasSubstr("worksOnlyWhenProfiled [],"),
                    HasSubstr(",fixture.BTest.stresses []\""), Not(HasSubstr("zFails")),
                    Not(HasSubstr("Helper"))));
  EXPECT_THAT(
      ReadFile(folder / "p.merged_left_out.csv"),
      AllOf(HasSubstr("union,method,fixture.Helper.burn(long),its class has no source file"),
            HasSubstr("union,test,fixture.CTest.hasParameters,Gin cannot run"),
            HasSubstr("union,test,fixture.BTest.zFails,it fails without any patch")));

  Shell(
      "hotgrid pack --output package && hotgrid verify package && hotgrid unpack package replica");
  EXPECT_THAT(Shell("hotgrid top p/async/default/cpu --by thread --store replica/*.db").output,
              AllOf(HasSubstr("burner [withheld]"), Not(HasSubstr("S3CR3T"))));
  EXPECT_EQ(Shell("hotgrid top p/async/default/cpu --format csv --store replica/*.db").output,
            list);
}

TEST_F(Calls, AFailedCountLeavesTheProfileAndIsTriedAgainByTheNextRun) {
  const std::string matrix = fmt::format(R"(projects:
  planted:
    source: planted
    build: mkdir out && javac -d out src/planted/Cpu.java
    command: 'case $_JAVA_OPTIONS in *counter*) test -e "{}" || exit 3 ;; esac; java -cp out planted.Cpu 3'
    count_calls: true
repeats: 1
retries: 0)",
                                         Path("mended").native());
  const Captured failed = Run(matrix);
  EXPECT_THAT(failed.output, HasSubstr("planted/async/default/cpu,done,1"));
  EXPECT_THAT(failed.errors, ContainsRegex("it has no calls.*exited with status 3"));

  WriteFile(Path("mended"), "");
  EXPECT_THAT(Run(matrix).errors, Not(HasSubstr("it has no calls")));
  EXPECT_THAT(Query("SELECT calls FROM method_calls WHERE method LIKE '%heavy%' AND test IS NULL"),
              ElementsAre("3"));
  Run(matrix);
  EXPECT_THAT(Query("SELECT kind, outcome FROM attempts"),
              ElementsAre("measure|done", "count|failed", "count|done"));
}

class Warmup : public Lab, public ::testing::WithParamInterface<std::string> {};

TEST_P(Warmup, IsInNoListAndIsCounted) {
  if (GetParam() == "perf")
    REQUIRE_AVAILABLE(testing::CanRunPerf(), "perf, or the right to use it,");
  WriteFile(Path("phases/Phases.java"), R"(class Phases {
    static long age() { return java.lang.management.ManagementFactory.getRuntimeMXBean().getUptime(); }
    static volatile long sink;
    static void early() { for (int i = 0; i < 100000; i++) sink += i; }
    static void late() { for (int i = 0; i < 100000; i++) sink += i; }
    public static void main(String[] args) {
      while (age() < 2500) early();
      for (int i = 0; i < 2000 || age() < 3500; i++) late();
    }})");
  Run(fmt::format(
      "projects: {{p: {{source: phases, build: javac Phases.java, command: java Phases, "
      "warmup: 3s}}}}\nrepeats: 1\nkeep_recordings: true\nprofilers: {}",
      GetParam()));
  EXPECT_THAT(Query("SELECT method FROM hot_methods"),
              AllOf(Contains("Phases.late()"), Not(Contains("Phases.early()"))));
  EXPECT_THAT(Query("SELECT samples > 100 FROM dropped_samples WHERE reason = 'warm-up'"),
              ElementsAre("1"));
  EXPECT_THAT(Shell(fmt::format("hotgrid top p/{}/default/cpu --by thread", GetParam())).output,
              HasSubstr(GetParam() == "perf" ? " java " : " main "));

  const std::string top = "hotgrid top \"$(find results/grid.db.recordings -type f -size +20k)\" ";
  const auto samples = [&](const std::string& flags) {
    return std::stoi(Shell(top + flags + " 2>&1 | grep -oP 'from \\K[0-9]+(?= sample)'").output);
  };
  EXPECT_EQ(samples("--to 800ms") + samples("--from 800ms"), samples(""));
  EXPECT_THAT(Shell(top + "--from 800ms").errors,
              HasSubstr(Count(samples("--to 800ms"), "sample") + " (before --from or after --to)"));
  EXPECT_THAT(Shell(top + "--from 1h", 2).errors, HasSubstr("no sample at that time"));
}

INSTANTIATE_TEST_SUITE_P(Under, Warmup, ::testing::Values("async", "jfr", "perf"),
                         [](const auto& profiler) { return profiler.param; });

}  // namespace
}  // namespace hotgrid
