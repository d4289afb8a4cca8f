package hotgrid;

import java.util.Map;
import java.util.WeakHashMap;

/** Knows which test left each thread running, and writes that down if the thread ends the JVM. */
final class LeftThreads implements Runnable {
  private final Records records;
  private final Map<Thread, TestId> leftBy = new WeakHashMap<>();
  private Thread[] alive = new Thread[64];
  private boolean hasHook;

  LeftThreads(Records records) {
    this.records = records;
    addNew(null);
  }

  /** Takes the threads that have started since the last call as the test's, or as nobody's. */
  synchronized void addNew(TestId test) {
    try {
      int count;
      while ((count = Thread.enumerate(alive)) == alive.length) alive = new Thread[2 * count];
      for (int i = 0; i < count; i++) {
        if (!leftBy.containsKey(alive[i])) add(alive[i], test);
        // A test may check that a thread can be collected.
        alive[i] = null;
      }
    } catch (SecurityException | IllegalStateException e) {
      // A test's security manager forbids it, or the JVM is already ending.
    }
  }

  private void add(Thread thread, TestId test) {
    leftBy.put(thread, test);
    if (test == null || hasHook) return;
    hasHook = true;
    Runtime.getRuntime().addShutdownHook(new Thread(this, "hotgrid's shutdown hook"));
  }

  /** The shutdown hook. */
  @Override
  public synchronized void run() {
    for (Map.Entry<Thread, TestId> entry : leftBy.entrySet()) {
      TestId test = entry.getValue();
      if (test != null && isExiting(entry.getKey())) {
        records.write("exit", test.root, test.className, test.method, "");
      }
    }
  }

  private static boolean isExiting(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getClassName().equals("java.lang.Shutdown")) return true;
    }
    return false;
  }
}
