#include <fmt/core.h>

#include "common/text.h"
#include "tests/e2e/lab.h"

// From a matrix to hot methods.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::StartsWith;
using Running = Lab;

TEST_F(Running, TheSampleProjectFillsEveryView) {
  CopyIn("configs/shop");
  const Captured run = Run("projects: {shop: {source: shop}}\nrepeats: 2\nmetrics: [cpu, memory]");
  EXPECT_EQ(run.output,
            "cell,state,repeats,phase,reason\n"
            "shop/async/default/cpu,done,2,,\nshop/async/default/memory,done,2,,\n");
  EXPECT_THAT(run.errors, AllOf(HasSubstr("shop/async/default/cpu: build\n"),
                                HasSubstr("4/4 repeats"), Not(HasSubstr("\x1b"))));

  EXPECT_THAT(
      Query("SELECT repeat, worker, unit FROM repeats WHERE seconds > 0 AND samples > 50 "
            "AND boot_id != '' AND started_at LIKE '2%Z' ORDER BY cell, repeat"),
      ElementsAre("1|local|nanoseconds", "2|local|nanoseconds", "1|local|bytes", "2|local|bytes"));
  EXPECT_THAT(Query("SELECT r.samples = sum(h.samples) AND r.weight = sum(h.weight) FROM repeats r "
                    "JOIN hot_methods h USING (cell, repeat) GROUP BY cell, repeat"),
              ElementsAre("1", "1", "1", "1"));
  EXPECT_THAT(Query("SELECT method FROM hot_methods"),
              Each(AllOf(StartsWith("shop."), Not(HasSubstr("Test")))));
  EXPECT_THAT(Query("SELECT DISTINCT test FROM method_tests WHERE method LIKE '%.PickRoute.%'"),
              AllOf(Not(IsEmpty()), Each(StartsWith("shop.warehouse.PickRouteTest."))));
  EXPECT_THAT(Query("SELECT attempt, phase, outcome FROM attempts ORDER BY 1"),
              ElementsAre("1|profile|done", "1|profile|done", "2|count|done"));
  EXPECT_THAT(Query("SELECT command FROM provenance WHERE cell LIKE '%cpu' AND repeat = 1"),
              ElementsAre(HasSubstr("-XX:+DebugNonSafepoints")));

  EXPECT_THAT(Shell("hotgrid status --format csv").output,
              HasSubstr("\nshop/async/default/cpu,done,2,2,"));
  EXPECT_THAT(Shell("hotgrid logs shop/async/default/cpu").output, HasSubstr("BUILD SUCCESS"));
  EXPECT_THAT(Shell("hotgrid plan grid.yaml --format csv").output,
              HasSubstr("\nshop/async/default/cpu,done,"));
  const std::string pooled =
      Query(
          "SELECT method || ',' || sum(samples) FROM hot_methods WHERE cell LIKE '%cpu' "
          "GROUP BY method ORDER BY sum(samples) DESC, method")
          .at(0);
  std::string top = Shell("hotgrid top shop/async/default/cpu --format csv").output;
  std::erase(top, '"');
  EXPECT_THAT(top, StartsWith("rank,method,samples,weight,share,"));
  EXPECT_THAT(top, HasSubstr("\n1," + pooled + ","));
  EXPECT_FALSE(fs::exists(Path("shop/target")));
}

TEST_F(Running, EachJdkAndProfilerIsACellAndTheUnsuitedAreSkipped) {
  const auto jdk8 = testing::JdkHome(8);
  const auto jdk17 = testing::JdkHome(17);
  REQUIRE_AVAILABLE(jdk8 && jdk17, "JDK 8 or 17");
  const Captured run = Run(
      fmt::format("{}    build_jdk: 8\nrepeats: 1\nprofilers: [jfr, hprof]\nkeep_recordings: true\n"
                  "jdks: {{8: {{home: '{}'}}, 17: {{home: '{}'}}}}",
                  kPlanted, jdk8->native(), jdk17->native()));
  EXPECT_THAT(run.output, HasSubstr("planted/hprof/17/cpu,skipped,0,,\"hprof ends with JDK 8"));
  EXPECT_THAT(Query("SELECT cell, method FROM hot_methods WHERE rank = 1 ORDER BY cell"),
              ElementsAre("planted/hprof/8/cpu|planted.Cpu.heavy(long)",
                          "planted/jfr/17/cpu|planted.Cpu.heavy(long)",
                          "planted/jfr/8/cpu|planted.Cpu.heavy(long)"));
  EXPECT_THAT(Query("SELECT jdk_build FROM provenance ORDER BY cell"),
              ElementsAre(HasSubstr(" 1.8."), HasSubstr(" 17."), HasSubstr(" 1.8.")));

  for (const std::string cell : {"planted/hprof/8/cpu", "planted/jfr/17/cpu"}) {
    const std::string samples =
        Query("SELECT samples FROM hot_methods WHERE rank = 1 AND cell = '" + cell + "'").at(0);
    EXPECT_THAT(Shell("hotgrid top results/grid.db.recordings/" + cell +
                      "/*/repeat-1/* --package planted --format csv")
                    .output,
                ContainsRegex("\n1,planted.Cpu.heavy[^,]*," + samples + ","));
  }
}

TEST_F(Running, ARefIsPinnedAndPatchesApply) {
  const std::string first = Commit("planted");
  Shell("cd planted && sed -i s/heavy/patched/ src/planted/Cpu.java && git diff >../rename.patch");
  const std::string matrix = fmt::format(
      "projects:\n  planted:\n    source: 'file://{}'\n    ref: main\n    subdir: src\n"
      "    patches: [rename.patch]\n    build: javac planted/Cpu.java\n"
      "    command: java planted.Cpu $ROUNDS\n    env: {{ROUNDS: 15}}\n",
      Path("planted").native());
  Run(matrix + "repeats: 1");
  // The patch does not apply to this commit.
  Commit("planted");
  Run(matrix + "repeats: 2");
  EXPECT_THAT(Query("SELECT revision FROM provenance"), ElementsAre(first, first));
  EXPECT_THAT(Query("SELECT method FROM hot_methods WHERE rank = 1"),
              ElementsAre("planted.Cpu.patched(long)", "planted.Cpu.patched(long)"));
}

TEST_F(Running, ABatchIsAJobAndForksArePooled) {
  Run(std::string(kPlanted) + "repeats: 3\nbatch: 2\nforks: 2");
  EXPECT_THAT(Query("SELECT repeat, job, jvms FROM repeats"),
              ElementsAre("1|1|2", "2|1|2", "3|2|2"));
}

TEST_F(Running, AutoForksComeOnceFromAPilotThatIsNotCounted) {
  const std::string matrix =
      std::string(kPlanted) + "forks: auto\nrepeats: 1\nprofilers:\n  jfr:\n";
  EXPECT_THAT(Run(matrix).errors, HasSubstr("from the pilot, each repeat pools"));
  EXPECT_THAT(Run(matrix + "  coarse: {type: jfr, interval: 5ms}").errors, Not(HasSubstr("pilot")));
  EXPECT_THAT(Query("SELECT count(*), count(DISTINCT forks), min(forks = jvms) FROM repeats "
                    "JOIN provenance USING (cell, repeat)"),
              ElementsAre("2|1|1"));
}

TEST_F(Running, APilotRunMayBeWithoutSamples) {
  Run(R"(projects:
  planted:
    source: planted
    build: javac -d . src/planted/Cpu.java
    command: if mkdir "$LAB/first"; then java -version; else java planted.Cpu 10; fi
forks: auto
repeats: 1)");
  EXPECT_THAT(Query("SELECT outcome FROM attempts"), ElementsAre("done", "done"));
}

TEST_F(Running, AJdkIsInstalledFromCondaForge) {
  REQUIRE_AVAILABLE(FindOnPath("micromamba") || FindOnPath("mamba") || FindOnPath("conda"),
                    "micromamba");
  SetVariable("XDG_CACHE_HOME", Path("../cache").lexically_normal());
  WriteMatrix(std::string(kPlanted) + "repeats: 1\njdks: {8: {install: 8}}");
  EXPECT_THAT(Shell("hotgrid plan grid.yaml").errors, HasSubstr("will install openjdk 8"));
  EXPECT_THAT(Shell("hotgrid run grid.yaml").errors, HasSubstr("installing openjdk 8"));
  EXPECT_THAT(Query("SELECT jdk_build FROM provenance"), ElementsAre(HasSubstr(" 1.8.")));
}

TEST_F(Running, ATerminalShowsLiveProgress) {
  REQUIRE_AVAILABLE(FindOnPath("script"), "script");
  WriteMatrix(std::string(kPlanted) + "repeats: 2");
  EXPECT_THAT(
      Shell("TERM=xterm script -qec 'stty cols 120; hotgrid run grid.yaml' /dev/null").output,
      AllOf(HasSubstr("local  planted/async/default/cpu  build"), HasSubstr("\x1b["),
            ContainsRegex("░  1/2 repeats, about [0-9a-z ]+ left")));
}

TEST_F(Running, AProcessThatTheShellLeftUsSurvives) {
  WriteMatrix(std::string(kPlanted) + "repeats: 1");
  EXPECT_THAT(
      Shell("mkfifo pipe; (cat pipe >log & exec hotgrid run grid.yaml 2>pipe) | cat; cat log")
          .output,
      HasSubstr("shows hot methods"));
}

}  // namespace
}  // namespace hotgrid
