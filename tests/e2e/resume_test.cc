#include <fcntl.h>
#include <fmt/core.h>

#include <csignal>

#include "tests/e2e/lab.h"

// A run is caught in each phase, with a real process at work, and something is killed.

namespace hotgrid {
namespace {

// The command `gate NAME` counts its calls. At the one that the file NAME.stop numbers, it makes
// the file `reached` and never returns.
constexpr char kGate[] = R"sh(cd "$LAB" && echo >>"$1.calls"
[ "$(wc -l <"$1.calls")" = "$(cat "$1.stop" 2>/dev/null)" ] || exit 0
touch reached && exec sleep 900)sh";

struct Phase {
  const char* name;
  const char* gate;
  int call;
};

// The JDK is first asked for by the coordinator. The tests first run unprofiled, so their third
// run is the second repeat.
constexpr Phase kPhases[] = {{"jdk", "java", 2},
                             {"clone", "git", 1},
                             {"build", "mvn", 1},
                             {"test", "test", 1},
                             {"profile", "test", 3}};
constexpr Phase kProfile = kPhases[4];

class Interrupting : public Lab {
 protected:
  void SetUp() override {
    const auto jdk = testing::JdkHome(17);
    const auto maven = FindOnPath("mvn");
    REQUIRE_AVAILABLE(jdk && maven, "JDK 17 or Maven");
    const auto exec = [](const fs::path& real) { return "exec " + ShellWords({real}) + " \"$@\""; };
    WriteScript("bin/gate", kGate);
    WriteScript("jdk/bin/java", "gate java\n" + exec(*jdk / "bin/java"));
    WriteScript("bin/git", "case $* in *' clone '*) gate git; esac\n" + exec(*FindOnPath("git")));
    // Maven's own JVM makes the file, and waits for it to go.
    WriteScript("bin/mvn",
                "rm \"$LAB/mvn.stop\" 2>/dev/null && export JAVA_TOOL_OPTIONS=\""
                "-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup "
                "'-XX:PauseAtStartupFile=$LAB/reached'\"\n" +
                    exec(*maven));
    CopyIn("tests/fixtures/gated");
    Commit("gated");
    WriteMatrix(
        fmt::format("projects: {{gated: {{source: 'file://{}', count_calls: false}}}}\njdks: {{17: "
                    "{{home: jdk}}}}\n"
                    "repeats: 2\nretries: 0\n",
                    Path("gated").native()));
  }

  void StartAndCatchIn(const Phase& phase) {
    WriteFile(Path(fmt::format("{}.stop", phase.gate)), std::to_string(phase.call));
    const Descriptor log = Open(Path("log"), O_WRONLY | O_CREAT);
    coordinator_.emplace(ShellCommand("exec hotgrid run grid.yaml"),
                         Child::Streams{.out = log.get(), .err = log.get()});
    ASSERT_TRUE(testing::Eventually([&] {
      return coordinator_->EndsWithin({}) ||
             (fs::exists(Path("reached")) &&
              Query("SELECT phase FROM attempts ORDER BY attempt DESC LIMIT 1") ==
                  std::vector<std::string>{phase.name});
    }));
    ASSERT_FALSE(coordinator_->EndsWithin({})) << ReadFile(Path("log"));
  }

  pid_t Coordinator() const { return coordinator_->pid(); }

  pid_t Worker() const {
    for (const pid_t pid : Processes()) {
      if (TryReadFile(fmt::format("/proc/{}/comm", pid)) == "hotgrid-worker\n") return pid;
    }
    throw std::runtime_error("there is no worker");
  }

  std::string CoordinatorsEnd() {
    coordinator_->EndsWithin(std::chrono::minutes(10));
    return coordinator_->End().Describe();
  }

 private:
  std::optional<Child> coordinator_;
};

class Resuming : public Interrupting, public ::testing::WithParamInterface<Phase> {
 protected:
  void SetUp() override {
    Interrupting::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    ASSERT_NO_FATAL_FAILURE(StartAndCatchIn(GetParam()));
    finished_ = Results();
    ASSERT_EQ(finished_.size(), GetParam().call == kProfile.call ? 1 : 0);
  }

  void ExpectResumeToFinish() const {
    Shell("hotgrid run grid.yaml");
    EXPECT_THAT(Query("SELECT repeat FROM repeats"), ElementsAre("1", "2"));
    EXPECT_THAT(Results(), ::testing::IsSupersetOf(finished_));
    EXPECT_THAT(Query("SELECT phase, outcome FROM attempts"),
                ElementsAre(fmt::format("{}|interrupted", GetParam().name), "profile|done"));
  }

 private:
  std::vector<std::string> Results() const {
    return Query(
        "SELECT repeat, started_at, group_concat(method || h.samples) FROM repeats "
        "JOIN hot_methods h USING (cell, repeat) GROUP BY repeat");
  }

  std::vector<std::string> finished_;
};

TEST_F(Interrupting, ACountingRunResumesLikeAnyJob) {
  Shell("sed -i 's/count_calls: false/count_calls: true/' grid.yaml");
  ASSERT_NO_FATAL_FAILURE(StartAndCatchIn({"count", "test", 4}));
  kill(Coordinator(), SIGINT);
  EXPECT_EQ(CoordinatorsEnd(), "exited with status 130");
  EXPECT_THAT(Shell("hotgrid status").output, HasSubstr("its calls are not counted yet"));
  Shell("hotgrid run grid.yaml");
  EXPECT_THAT(Query("SELECT phase, outcome FROM attempts"),
              ElementsAre("profile|done", "count|interrupted", "count|done"));
  EXPECT_THAT(Query("SELECT test, calls FROM method_calls WHERE method = 'gated.Work.spin()'"),
              ElementsAre("gated.WorkTest.works|1"));
}

TEST_P(Resuming, AfterCtrlC) {
  kill(Coordinator(), SIGINT);
  EXPECT_EQ(CoordinatorsEnd(), "exited with status 130");
  EXPECT_THAT(Processes(), IsEmpty());
  ExpectResumeToFinish();
}

TEST_P(Resuming, AfterTheCoordinatorIsKilled) {
  kill(Coordinator(), SIGKILL);
  EXPECT_EQ(CoordinatorsEnd(), "was killed by SIGKILL");
  EXPECT_TRUE(testing::Eventually([&] { return Processes().empty(); }));
  ExpectResumeToFinish();
}

TEST_P(Resuming, AfterTheWorkerIsKilled) {
  kill(Worker(), SIGKILL);
  EXPECT_EQ(CoordinatorsEnd(), "exited with status 0");
  EXPECT_THAT(Processes(), IsEmpty());
  ExpectResumeToFinish();
}

// Neither can clean up, so the next worker has to.
TEST_P(Resuming, AfterBothAreKilled) {
  kill(Coordinator(), SIGSTOP);
  kill(Worker(), SIGKILL);
  kill(Coordinator(), SIGKILL);
  EXPECT_EQ(CoordinatorsEnd(), "was killed by SIGKILL");
  EXPECT_THAT(Processes(), Not(IsEmpty()));
  ExpectResumeToFinish();
}

INSTANTIATE_TEST_SUITE_P(In, Resuming, ::testing::ValuesIn(kPhases),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_F(Interrupting, ARunningStoreCanBeReadAndNotRunAgain) {
  ASSERT_NO_FATAL_FAILURE(StartAndCatchIn(kProfile));
  EXPECT_THAT(Shell("hotgrid status --format csv").output, HasSubstr(",running,1,2,"));
  EXPECT_THAT(Shell("hotgrid logs gated/async/17/cpu").output,
              HasSubstr("running in phase profile"));
  EXPECT_THAT(Shell("hotgrid top gated/async/17/cpu").output, HasSubstr("gated.Work.spin()"));
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 1).errors, HasSubstr("another"));
  kill(Coordinator(), SIGTERM);
  EXPECT_EQ(CoordinatorsEnd(), "exited with status 130");
  EXPECT_THAT(Shell("hotgrid status").output, HasSubstr("run the matrix again"));
}

TEST_F(Interrupting, AnEditWithdrawsTheJobThatWasLeft) {
  ASSERT_NO_FATAL_FAILURE(StartAndCatchIn(kProfile));
  kill(Coordinator(), SIGKILL);
  Run(ReadFile(Path("grid.yaml")) + "forks: 2");
  EXPECT_THAT(Query("SELECT repeat, jvms FROM repeats"), ElementsAre("1|2", "2|2"));
  EXPECT_THAT(Query("SELECT outcome FROM attempts"), ElementsAre("done"));
}

}  // namespace
}  // namespace hotgrid
