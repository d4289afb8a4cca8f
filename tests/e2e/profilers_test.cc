// The other profilers, JVM options, JMH and calibration, as a user meets them.

#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/store/store.h"
#include "tests/e2e/lab.h"

namespace hotgrid {
namespace {

class Profiling : public Lab {
 protected:
  void SetUp() override {
    for (const int major : {8, 25}) REQUIRE_AVAILABLE(testing::JdkHome(major), "a JDK");
    REQUIRE_AVAILABLE(FindOnPath("mvn"), "Maven");
    REQUIRE_AVAILABLE(testing::CanRunPerf(), "perf, or the right to use it,");
  }

  static std::string Home(int major) { return ShellWords({*testing::JdkHome(major)}); }

  // One column of calibrate's CSV, by cell.
  static std::map<std::string, double> MarksIn(const std::string& csv, std::string_view column) {
    const std::vector<std::string_view> lines = Lines(csv);
    const std::vector<std::string_view> names = Split(lines.at(0), ',');
    const size_t index = std::ranges::find(names, column) - names.begin();
    std::map<std::string, double> marks;
    for (size_t i = 1; i < lines.size(); ++i) {
      const std::vector<std::string_view> fields = Split(lines[i], ',');
      if (const auto value = ParseNumber<double>(fields.at(index)))
        marks[std::string(fields[0])] = *value;
    }
    return marks;
  }
};

TEST_F(Profiling, EachProfilerRunsInAMatrixAndNamesItsEngine) {
  const Captured run =
      Run(fmt::format("{}repeats: 1\njdks: {{25: {{home: {}}}}}\n"
                      "profilers: [hprof, jfr-cputime, async, perf, none]\n",
                      kPlanted, Home(25)));
  EXPECT_THAT(run.output, HasSubstr("hprof ends with JDK 8"));
  EXPECT_THAT(
      Query("SELECT cell, unit, method, collections IS NOT NULL FROM repeats "
            "LEFT JOIN hot_methods USING (cell, repeat) WHERE coalesce(rank, 1) = 1 ORDER BY cell"),
      ElementsAre("planted/async/25/cpu|nanoseconds|planted.Cpu.heavy(long)|1",
                  "planted/jfr-cputime/25/cpu|nanoseconds|planted.Cpu.heavy(long)|1",
                  "planted/none/25/cpu|samples||0",
                  "planted/perf/25/cpu|nanoseconds|planted.Cpu.heavy(long)|0"));
  EXPECT_THAT(Query("SELECT engine FROM provenance ORDER BY cell"),
              ElementsAre(HasSubstr("async-profiler 4.5, "), "JFR, CPU timers", "",
                          HasSubstr(", cpu-clock")));
  EXPECT_THAT(Shell("hotgrid top planted/none/25/cpu", 2).errors, HasSubstr("has no profiler"));
  EXPECT_THAT(Shell("hotgrid compare planted/none/25/cpu planted/perf/25/cpu").output,
              HasSubstr("[CPU time]"));
  EXPECT_THAT(Shell("hotgrid stats").errors, HasSubstr("planted/none/25/cpu is left out"));
}

TEST_F(Profiling, TestsAreProfiledByAsyncAndPerfWithTheCellsOptions) {
  CopyIn("tests/fixtures/maven-testng");
  Run("projects: {p: {source: maven-testng}}\nrepeats: 1\nprofilers: [async, perf]\njvms: {small: "
      "[-Xmx99m]}");
  EXPECT_THAT(Query("SELECT DISTINCT cell FROM method_tests JOIN provenance USING (cell, repeat) "
                    "WHERE command LIKE '%-Xmx99m%' AND test LIKE 'fixture.%' ORDER BY cell"),
              Contains("p/async/default/cpu/small"));
  EXPECT_THAT(Query("SELECT cell FROM repeats WHERE samples > 0"), ::testing::SizeIs(2));
  EXPECT_THAT(Query("SELECT DISTINCT cell FROM method_calls WHERE test LIKE 'fixture.%'"),
              ::testing::SizeIs(2));
}

TEST_F(Profiling, WhatIsMissingIsFoundBeforeAnyJob) {
  WriteScript("bin/perf",
              "echo 'Error:\nAccess to performance monitoring is limited.' >&2; exit 255");
  const std::pair<const char*, const char*> refusals[] = {
      {"profilers: [jfr, perf]", "grid.yaml:1:18: perf does not start"},
      {"profilers: perf",
       "(Access to performance monitoring is limited); it needs kernel.perf_event_paranoid"},
      {"profilers: {async: {library: gone.so}}",
       "grid.yaml:1:13: async-profiler's library is missing"},
      {"profilers: none\njvms: {default: , odd: [-XX:+NoSuchFlag]}", "grid.yaml:2:19: "},
      {"profilers: none\njvms: {odd: [-XX:+NoSuchFlag]}", "(Unrecognized VM option 'NoSuchFlag')"},
      {"profilers: jfr\nmetrics: wall", "jfr does not measure wall"}};
  for (const auto& [keys, message] : refusals) {
    EXPECT_THAT(Run(fmt::format("{}\n{}", keys, kPlanted), 2).errors, HasSubstr(message));
    EXPECT_FALSE(fs::exists(StorePath()));
  }
}

TEST_F(Profiling, AChangeOfEngineStopsTheCell) {
  Run(fmt::format("{}repeats: 1\nprofilers: perf", kPlanted));
  WriteScript("bin/perf",
              fmt::format("[ $1 = --version ] && echo perf version 99 || exec {} \"$@\"",
                          FindOnPath("perf")->native()));
  EXPECT_THAT(Run(fmt::format("{}repeats: 2\nprofilers: perf", kPlanted), 1).output,
              HasSubstr("and this one by perf version 99"));
  EXPECT_THAT(Query("SELECT repeat FROM repeats"), ElementsAre("1"));
}

TEST_F(Profiling, ACellsOptionsBeatThoseOfTheCommandWhichCanReportScores) {
  Run(R"yaml(projects:
  p:
    source: planted
    build: 'true'
    command: |
      java -Xmx64m -XX:+PrintFlagsFinal -version |
        awk '$2 == "MaxHeapSize" {print "heap\t" $4 / 2^20 "\tMiB"}' >"$HOTGRID_SCORES"
profilers: none
jvms: {default: , large: [-Xmx128m]}
repeats: 1
forks: 2)yaml");
  EXPECT_THAT(
      Query("SELECT cell, fork, benchmark, score, unit FROM scores ORDER BY cell, fork"),
      ElementsAre("p/none/default/cpu|1|heap|64.0|MiB", "p/none/default/cpu|2|heap|64.0|MiB",
                  "p/none/default/cpu/large|1|heap|128.0|MiB",
                  "p/none/default/cpu/large|2|heap|128.0|MiB"));
}

TEST_F(Profiling, JmhsForksAreProfiledAndTheirScoresStored) {
  CopyIn("configs/stencil");
  CopyIn("configs/tiered-scaling.yaml");
  EXPECT_THAT(Shell("hotgrid plan tiered-scaling.yaml").output,
              HasSubstr("stencil/none/default/cpu/tier3"));
  Run(R"(projects:
  s: {source: stencil, jmh: {jar: target/benchmarks.jar, args: -f 1 -wi 3 -w 200ms -i 3 -r 100ms}}
profilers: async
jvms: {tier3: [-XX:TieredStopAtLevel=3]}
repeats: 1)");
  EXPECT_THAT(Query("SELECT benchmark, mode, threads = 1, score > 0 AND error > 0, unit FROM "
                    "scores ORDER BY 1"),
              ElementsAre(::testing::StartsWith("stencil.Heat.allCores|avgt|"),
                          "stencil.Heat.oneThread|avgt|1|1|us/op"));
  EXPECT_THAT(Query("SELECT jvms FROM repeats"), ElementsAre("2"))
      << "JMH's own JVM is not profiled";
  EXPECT_THAT(Query("SELECT method FROM hot_methods WHERE rank <= 2"),
              Contains("stencil.Heat.sweep()"));
  EXPECT_THAT(
      Query(
          "SELECT d.weight > r.weight FROM dropped_samples d, repeats r WHERE reason = 'warm-up'"),
      ElementsAre("1"));
  EXPECT_THAT(Shell("hotgrid logs s/async/default/cpu/tier3").output,
              ::testing::ContainsRegex("Picked up _JAVA_OPTIONS: .*-XX:TieredStopAtLevel=3"));
}

// The limits leave room for sampling error and for a busy machine.
TEST_F(Profiling, CalibrationFindsTheKnownBiasesOfCpuProfilers) {
  const std::string csv =
      Shell(fmt::format(
                "hotgrid calibrate --jdk 8={} --profiler hprof,async --repeats 1 --format csv "
                "--workload split-slowed,inlined,counted-loop,jdk-call,blocked,crowded",
                Home(8)))
          .output;
  const std::map<std::string, double> errors = MarksIn(csv, "error");
  ASSERT_EQ(errors.size(), 14U) << csv;
  for (const auto& [cell, error] : errors) {
    const bool is_biased = cell.find("/hprof/") != std::string::npos || cell.starts_with("inlined");
    EXPECT_TRUE(is_biased || error < 0.2) << cell << ": " << error;
  }
  EXPECT_THAT(MarksIn(csv, "biased"), ::testing::Each(::testing::Pair(::testing::_, 1)));
  EXPECT_GT(errors.at("blocked/hprof/8/cpu"), 0.3);
  EXPECT_EQ(MarksIn(csv, "right_order").at("blocked/hprof/8/cpu"), 0);
  EXPECT_EQ(MarksIn(csv, "right_order").at("split/async/8/cpu"), 1);
  EXPECT_NEAR(MarksIn(csv, "blamed").at("split-slowed/async/8/cpu"), 1, 0.3);
  EXPECT_EQ(MarksIn(csv, "overhead").size(), 14U);

  EXPECT_EQ(Shell("hotgrid calibrate --no-run --format csv").output, csv);
  EXPECT_THAT(Shell("hotgrid calibrate --no-run").output, HasSubstr("The causal test"));
  EXPECT_THAT(
      Shell(fmt::format("hotgrid calibrate --jdk 8={} --profiler jfr --workload split --repeats 1",
                        Home(8)))
          .output,
      ::testing::ContainsRegex("cpu +hprof +8 +1 "))
      << "only one workload is common to all";
  EXPECT_THAT(Shell("hotgrid calibrate --jdk 99", 2).errors, HasSubstr("there is no JDK 99"));
  EXPECT_TRUE(Store::IsStoreFile(Path("results/calibration.db.calibration")))
      << "it would change a source that holds it";
}

TEST_F(Profiling, CalibrationOfEverydayCodeMarksWhatMisplacesItAndNotTheDefault) {
  const std::string csv =
      Shell(
          "hotgrid calibrate --profiler jfr,async --repeats 1 --format csv --workload "
          "collections,text,streams,compression,short-methods,shared-loop,everyday-bytes")
          .output;
  const std::map<std::string, double> errors = MarksIn(csv, "error");
  const std::map<std::string, double> biased = MarksIn(csv, "biased");
  ASSERT_EQ(errors.size(), 14U) << csv;
  for (const auto& [cell, error] : errors) {
    const bool is_default = cell.find("/async/") != std::string::npos;
    EXPECT_TRUE(is_default ? error < 0.12 && biased.at(cell) == 0
                           : error < 0.2 || biased.at(cell) == 1)
        << cell << "\n"
        << csv;
  }
  EXPECT_GT(errors.at("compression/jfr/default/cpu"), 0.2);
}

TEST_F(Profiling, CalibrationFindsBytesWaitsAndElapsedTimeWhereTheyAre) {
  const Captured result = Shell(fmt::format(
      "hotgrid calibrate --jdk 8={} --jdk 25={} --profiler jfr,async --repeats 1 --format csv "
      "--workload allocation,contention,sleep",
      Home(8), Home(25)));
  EXPECT_THAT(result.errors, HasSubstr("left out: jfr does not measure wall"));
  const std::map<std::string, double> errors = MarksIn(result.output, "error");
  EXPECT_EQ(errors.size(), 10U) << result.output;
  // The wall clock's sampler loses its pace when other tests take the cores.
  for (const auto& [cell, error] : errors)
    EXPECT_LT(error, cell.ends_with("wall") ? 0.35 : 0.2) << cell;
}

}  // namespace
}  // namespace hotgrid
