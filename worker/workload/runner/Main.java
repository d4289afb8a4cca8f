package hotgrid;

import java.util.List;

/**
 * Lists or runs tests: {@code Main PLAN JOURNAL}.
 *
 * <p>With a JVM for each test method, start-up is most of the cost. So the runner does without
 * lambdas, streams and regular expressions, each of which takes many milliseconds to load.
 *
 * <p>The methods between {@code main} and a test are frames of every stored stack. If one is
 * renamed, the stacks of old and new repeats of a cell no longer merge.
 */
public final class Main extends Thread {
  private static final long SHUTDOWN_HOOK_TIMEOUT_MS = 60_000;

  public static void main(String[] args) {
    int status = 0;
    try {
      follow(new Plan(args[0]), new Records(args[1]));
    } catch (Throwable e) {
      // With a cause, so that the worker finds it among whatever else the JVM printed.
      new IllegalStateException("the test runner failed", e).printStackTrace();
      status = 1;
    }
    Thread watchdog = new Main();
    watchdog.setDaemon(true);
    watchdog.start();
    // Ends the threads that tests left running, and lets the profiler write its file.
    System.exit(status);
  }

  private static void follow(Plan plan, Records records) throws Exception {
    for (List<String> property : plan.records("property")) {
      System.setProperty(property.get(0), property.get(1));
    }
    if (plan.values("input").contains("open")) System.setIn(new OpenInput());
    Journal journal = new Journal(records, null, "");
    for (List<String> mark : plan.records("mark")) {
      journal = new Journal(records, (Marker) Framework.create(mark.get(0)), mark.get(1));
    }

    journal.stopsAtFailure = plan.values("failure").contains("stop");
    Framework framework = (Framework) Framework.create(plan.values("framework").get(0));
    framework.plan = plan;
    framework.journal = journal;
    if (plan.tests.isEmpty()) {
      framework.list();
    } else {
      framework.run();
    }
    journal.done();
  }

  /** Ends a JVM that a test's shutdown hook keeps alive. */
  @Override
  public void run() {
    try {
      sleep(SHUTDOWN_HOOK_TIMEOUT_MS);
      Runtime.getRuntime().halt(0);
    } catch (InterruptedException e) {
      // The worker's own time limit remains.
    }
  }
}
