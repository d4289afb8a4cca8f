// Copies, backups and deleted stores, with a real worker that holds finished repeats.

#include <csignal>

#include "tests/remote/remote_lab.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

class StoreCopies : public RemoteLab {
 protected:
  // The store has two of three repeats, its backup has one, and the worker holds the last.
  void LeaveRepeatsWithTheWorker() {
    StartWorker("a");
    WriteGrid({"p"}, "repeats: 1");
    Shell("hotgrid run grid.yaml --no-report && cp results/grid.db backup.db");
    WriteGrid({"p"}, "repeats: 3");
    HoldAt(3);
    StartRun();
    ASSERT_TRUE(IsReached());
    kill(RunPid(), SIGKILL);
    EndOfRun();
    Release();
    ASSERT_TRUE(
        testing::Eventually([&] { return Shell("grep -c ': done$' a/log").output == "2\n"; }));
  }

  void ExpectRunToFinishWith(size_t runs) const {
    Shell("hotgrid run grid.yaml --no-report");
    EXPECT_THAT(Query("SELECT repeat FROM repeats"), ElementsAre("1", "2", "3"));
    EXPECT_EQ(Runs(), runs);
  }
};

TEST_F(StoreCopies, NeitherACopyNorABackupCostsTheOriginalARepeat) {
  ASSERT_NO_FATAL_FAILURE(LeaveRepeatsWithTheWorker());
  Shell("cp results/grid.db copy.db");
  for (const char* command : {"run", "cancel"}) {
    EXPECT_THAT(Shell(fmt::format("hotgrid {} grid.yaml --store copy.db", command), 1).errors,
                HasSubstr("busy for another"));
  }
  Shell("cp results/grid.db newer.db && cp backup.db results/grid.db");
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 1).errors, HasSubstr("Put the newer store back"));
  Shell("mv newer.db results/grid.db");
  ExpectRunToFinishWith(3);
}

TEST_F(StoreCopies, AStoreFromAnotherMachineCollectsItsRepeatsOnlyByEviction) {
  ASSERT_NO_FATAL_FAILURE(LeaveRepeatsWithTheWorker());
  testing::Alter(StorePath(), "UPDATE experiment SET host = 'laptop.example', inode = 0");
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 1).errors, HasSubstr("--evict"));
  EXPECT_THAT(Shell("hotgrid cancel grid.yaml --evict b", 2).errors, HasSubstr("no worker \"b\""));
  Shell("hotgrid cancel grid.yaml --evict a");
  ExpectRunToFinishWith(3);
}

TEST_F(StoreCopies, ARunStopsWhenItsStoreIsDeletedAndEvictionFreesTheWorker) {
  StartWorker("a");
  WriteGrid({"p"}, "repeats: 3");
  HoldAt(1);
  StartRun();
  ASSERT_TRUE(IsReached());
  fs::remove_all(Path("results"));
  EXPECT_EQ(EndOfRun(), "exited with status 1");
  EXPECT_THAT(RunLog(), HasSubstr("grid.db was deleted"));
  Shell("hotgrid cancel grid.yaml --evict a");
  Release();
  EXPECT_FALSE(fs::exists(Path("results")));
  ExpectRunToFinishWith(4);
}

}  // namespace
}  // namespace hotgrid
