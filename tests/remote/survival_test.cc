// A coordinator and a worker on two hosts of the test's own: each has a network namespace, and a
// small disk in a mount namespace. Something goes wrong while the second repeat is measured.

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "common/text.h"
#include "tests/remote/remote_lab.h"

namespace hotgrid {
namespace {

class Surviving : public RemoteLab {
 protected:
  void SetUp() override {
    RemoteLab::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    REQUIRE_AVAILABLE(geteuid() == 0 && FindOnPath("ip"), "root, or iproute2,");
    Raise(laptop_, "results");
    Raise(server_, "a/state");
    Shell(fmt::format("{} ip link add wire type veth peer name wire netns {}", OnLaptop(),
                      server_->pid()));
    for (const auto& [host, number] : {std::pair{OnLaptop(), 1}, {OnServer(), 2}}) {
      Shell(fmt::format("{} sh -c 'ip address add 10.0.0.{}/24 dev wire && ip link set wire up'",
                        host, number));
    }
    StartWorker("a", {.host = "10.0.0.2", .prefix = OnServer()});
  }

  void TearDown() override {
    laptop_.reset();
    server_.reset();
    RemoteLab::TearDown();
  }

  std::string OnLaptop() const { return On(*laptop_); }
  std::string OnServer() const { return On(*server_); }

  void RunUntilTheSecondRepeat(const std::string& keys = "repeats: 3") {
    WriteGrid({"p"}, keys + "\nretries: 0");
    HoldAt(2);
    StartRun(OnLaptop());
    ASSERT_TRUE(IsReached());
  }

  bool WorkerHasFinished(size_t jobs) const {
    return testing::Eventually([&] {
      return ParseNumber<size_t>(Trim(Shell("grep -c ': done$' a/log || true").output)) == jobs;
    });
  }

  // `runs` counts those that were cut off too.
  void ExpectEachRepeatOnce(size_t repeats, size_t runs) {
    EXPECT_EQ(EndOfRun(), "exited with status 0");
    Shell(fmt::format("{} cp results/grid.db . && cp grid.db results/", OnLaptop()));
    EXPECT_THAT(Query("SELECT count(*), count(DISTINCT repeat), max(repeat) FROM repeats"),
                ElementsAre(fmt::format("{0}|{0}|{0}", repeats)));
    EXPECT_EQ(Runs(), runs);
    EXPECT_THAT(Query("SELECT cause FROM attempts WHERE outcome IN ('failed', 'running')"),
                IsEmpty());
    EXPECT_EQ(Shell(OnServer() + " ls a/state/jobs").output, "");
  }

  void Fill(const std::string& host, const std::string& folder) const {
    EXPECT_THAT(Shell(fmt::format("{} cp /dev/zero {}/filler", host, folder), 1).errors,
                HasSubstr("No space"));
  }

 private:
  static std::string On(const Child& host) {
    return fmt::format("nsenter --target {} --net --mount --wd", host.pid());
  }

  void Raise(std::optional<Child>& host, const std::string& disk) const {
    fs::create_directories(Path(disk));
    host.emplace(ShellCommand(fmt::format(
                     "exec unshare --net --mount sh -c 'ip link set lo up && "
                     "mount -t tmpfs -o size=32m disk {} && touch raised && exec sleep 900'",
                     disk)),
                 Child::Streams{});
    testing::Eventually([&] { return fs::exists(Path("raised")) || host->EndsWithin({}); });
    ASSERT_TRUE(fs::remove(Path("raised")));
  }

  std::optional<Child> laptop_;
  std::optional<Child> server_;
};

TEST_F(Surviving, AKilledCoordinator) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat());
  kill(RunPid(), SIGKILL);
  EndOfRun();
  StartRun(OnLaptop());
  ASSERT_TRUE(RunSays("the workers have all their jobs"));
  Release();
  ExpectEachRepeatOnce(3, 3);
}

TEST_F(Surviving, AKilledWorker) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat());
  kill(PidOf("a"), SIGKILL);
  ExpectEachRepeatOnce(3, 4);
}

TEST_F(Surviving, AFrozenWorker) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat());
  kill(PidOf("a"), SIGSTOP);
  EXPECT_TRUE(RunSays("the worker may be frozen"));
  Release();
  kill(PidOf("a"), SIGCONT);
  // The suspended repeat is measured again.
  ExpectEachRepeatOnce(3, 4);
}

TEST_F(Surviving, APartitionAndCtrlCDuringIt) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat());
  Shell(OnServer() + " ip link set wire down");
  Release();
  EXPECT_TRUE(RunSays("a is away"));
  EXPECT_THAT(Shell(OnLaptop() + " hotgrid status").output, HasSubstr("a is away"));
  kill(RunPid(), SIGINT);
  EXPECT_EQ(EndOfRun(), "exited with status 130");
  EXPECT_THAT(RunLog(), HasSubstr("the workers carry on"));

  ASSERT_TRUE(WorkerHasFinished(1));
  StartRun(OnLaptop());
  EXPECT_TRUE(RunSays("waiting up to 10m"));
  Shell(OnServer() + " ip link set wire up");
  ExpectEachRepeatOnce(3, 3);
}

TEST_F(Surviving, AFullDiskOnTheWorker) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat());
  Fill(OnServer(), "a/state");
  Release();
  EXPECT_TRUE(RunSays("a is paused"));
  Shell(OnServer() + " rm a/state/filler");
  // The second repeat could not write its recording.
  ExpectEachRepeatOnce(3, 4);
}

TEST_F(Surviving, AWorkersDiskThatStaysFull) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat("repeats: 3\ntimeouts: {away: 1s}"));
  Fill(OnServer(), "a/state");
  Release();
  EXPECT_EQ(EndOfRun(), "exited with status 1");
  EXPECT_THAT(RunLog(), HasSubstr("a could not work for 1s"));
}

TEST_F(Surviving, AFullDiskOnTheCoordinator) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat("repeats: 3\nkeep_recordings: true"));
  Fill(OnLaptop(), "results");
  Release();
  EXPECT_TRUE(RunSays("waiting for room"));
  ASSERT_TRUE(WorkerHasFinished(1));
  Shell(OnLaptop() + " rm results/filler");
  ExpectEachRepeatOnce(3, 3);
  EXPECT_EQ(Shell(OnLaptop() + " find results -name 'jvm-*' -size +0 | wc -l").output, "3\n");
}

TEST_F(Surviving, TheCoordinatorBeingAwayForThreeJobsAndTheirReboots) {
  ASSERT_NO_FATAL_FAILURE(RunUntilTheSecondRepeat("repeats: 5\nbatch: 1\nreboot: true"));
  kill(RunPid(), SIGKILL);
  EndOfRun();
  EXPECT_THAT(RunLog(), Not(HasSubstr("is away"))) << "a reboot is no cause for alarm";
  Release();
  ASSERT_TRUE(WorkerHasFinished(5));
  StartRun(OnLaptop());
  ExpectEachRepeatOnce(5, 5);
  EXPECT_THAT(Query("SELECT count(DISTINCT boot_id) FROM repeats"), ElementsAre("5"));
  EXPECT_THAT(Query("SELECT count(*) FROM attempts"), ElementsAre("5"));
}

}  // namespace
}  // namespace hotgrid
