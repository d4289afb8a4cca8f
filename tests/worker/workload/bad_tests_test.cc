#include "tests/worker/workload/project.h"

namespace hotgrid::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::StartsWith;

class BadTests : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(JdkHome(8), "JDK 8");
    project.UseHprof();
    project.SetVariable("FIXTURE_ORDERS", request.path());
    project.job().mutable_timeouts()->set_test_ms(8000);
  }

  static proto::TestList::LeftOut ExpectBadTest(Workload& workload, const proto::TestList& tests) {
    try {
      workload.Measure(tests);
    } catch (const BadTest& bad) {
      return bad.left_out();
    }
    ADD_FAILURE() << "no BadTest was thrown";
    return {};
  }

  TemporaryFolder request;
  Project project{"maven-unruly"};
};

TEST_F(BadTests, AreLeftOutByTheUnprofiledRunAndOtherTestsStay) {
  const proto::TestList tests = project.Build().SelectTests();
  EXPECT_THAT(Names(tests.tests()),
              ElementsAre("fixture.BadTest.innocent", "fixture.MoodyTest.moody"));
  EXPECT_THAT(
      LeftOut(tests),
      ElementsAre(Pair("fixture.BadTest.exits", "exits or halts its JVM"),
                  Pair("fixture.BadTest.halts", "exits or halts its JVM"),
                  Pair("fixture.BadTest.hangs", "hangs: it ran for longer than timeouts.test (8s)"),
                  Pair("fixture.FailingSetUpTest.unreached", HasSubstr("no database")),
                  Pair("fixture.HaltingSetUpTest.first", "its class exits or halts its JVM"),
                  Pair("fixture.HaltingSetUpTest.second", "its class exits or halts its JVM"),
                  Pair("fixture.UnlistableTest", "its class exits or halts its JVM")));
  EXPECT_THAT(project.warnings(), Contains(StartsWith("fixture.BadTest.hangs is left out")));
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("in Maven's own JVM")));
  EXPECT_THAT(project.slow_tests(), ElementsAre("fixture.BadTest.hangs", ""));
}

TEST_F(BadTests, AreFoundThoughTheirThreadEndsTheJvmDuringAnotherTest) {
  RemoveTree(project.checkout() / "src/test/java");
  WriteFile(project.checkout() / "src/test/java/ThreadsTest.java", R"(
      import java.util.concurrent.*;
      import org.junit.*;

      @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
      public class ThreadsTest {
        static final ExecutorService POOL = Executors.newSingleThreadExecutor();
        static final Semaphore TRIGGER = new Semaphore(0);
        static Thread left;

        @Test public void aLeavesAThread() {
          left = new Thread(() -> { TRIGGER.acquireUninterruptibly(); System.exit(0); });
          left.start();
        }
        @Test public void bIsInnocent() throws Exception {
          TRIGGER.release();
          if (left != null) left.join();
        }
        @Test public void cStartsThePool() throws Exception { POOL.submit(() -> {}).get(); }
        @Test public void dExitsInThePool() throws Exception {
          POOL.submit(() -> System.exit(0)).get();
        }
      })");
  const proto::TestList tests = project.Build().SelectTests();
  EXPECT_THAT(Names(tests.tests()),
              ElementsAre("ThreadsTest.bIsInnocent", "ThreadsTest.cStartsThePool"));
  EXPECT_THAT(
      LeftOut(tests),
      ElementsAre(Pair("ThreadsTest.aLeavesAThread", "leaves a thread running that exits its JVM"),
                  Pair("ThreadsTest.dExitsInThePool", "exits or halts its JVM")));
}

TEST_F(BadTests, ThatDoTheirWorkInAnotherJvmGetACaveat) {
  RemoveTree(project.checkout() / "src/test/java");
  WriteFile(project.checkout() / "src/test/java/ChildTest.java", R"(
      public class ChildTest {
        public static void main(String[] args) {
          while (java.lang.management.ManagementFactory.getThreadMXBean()
                     .getCurrentThreadCpuTime() < 1e9) {}
        }
        @org.junit.Test public void startsAJvm() throws Exception {
          new ProcessBuilder("java", "-cp", "target/test-classes", "ChildTest").start().waitFor();
        }
      })");
  Workload& workload = project.Build();
  EXPECT_THAT(workload.Measure(workload.SelectTests()).caveats,
              Contains(HasSubstr("processes that were not profiled")));
}

TEST_F(BadTests, ThatTurnBadLaterRestartTheRepeatAndThenAreNamed) {
  project.workload().add_include_tests("*.moody");
  project.workload().add_include_tests("*.innocent");
  project.workload().set_isolation(proto::Workload::ISOLATION_CLASS);
  Workload& workload = project.Build();
  proto::TestList tests = workload.SelectTests();

  WriteFile(request.path() / "halt-once", "");
  // The JVM of the innocent test ran twice, and counts once.
  EXPECT_EQ(workload.Measure(tests).jvms, 2U);
  EXPECT_THAT(project.warnings(), Contains(HasSubstr("again because of fixture.MoodyTest.moody")));

  WriteFile(request.path() / "hang", "");
  const proto::TestList::LeftOut hung = ExpectBadTest(workload, tests);
  EXPECT_EQ(NameOf(hung.test()), "fixture.MoodyTest.moody");
  EXPECT_THAT(hung.reason(), StartsWith("hangs"));

  project.job().mutable_timeouts()->set_repeat_ms(1000);
  EXPECT_THAT(ErrorOf([&] { workload.Measure(tests); }), HasSubstr("raise timeouts.repeat"));
  project.job().mutable_timeouts()->set_repeat_ms(600'000);

  WriteFile(request.path() / "skip", "");
  const proto::TestList::LeftOut skipped = ExpectBadTest(workload, tests);
  EXPECT_EQ(NameOf(skipped.test()), "fixture.MoodyTest");
  EXPECT_THAT(skipped.reason(), StartsWith("does not run every time"));

  *tests.add_left_out() = skipped;
  EXPECT_EQ(workload.Measure(tests).jvms, 1U);
}

}  // namespace
}  // namespace hotgrid::testing
