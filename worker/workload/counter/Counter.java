package hotgrid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * What instrumented code calls. A JVM's life is a series of periods, such as a test or the set-up
 * of a class, and the calls of all threads are reported at the end of each.
 */
public final class Counter implements BiConsumer<String, String> {
  private static final int THREADS_BETWEEN_SWEEPS = 256;

  /** The period in which the thread was made, or else the first. */
  private static final ThreadLocal<Integer> BIRTH = new InheritableThreadLocal<Integer>() {
    @Override
    protected Integer initialValue() {
      return 0;
    }

    @Override
    protected Integer childValue(Integer parent) {
      return period;
    }
  };
  private static final ThreadLocal<ThreadCalls> OWN_CALLS = new ThreadLocal<ThreadCalls>() {
    @Override
    protected ThreadCalls initialValue() {
      return register();
    }
  };
  /** Of the thread that last started a period, which makes most calls. It saves a look-up. */
  private static ThreadCalls runner;
  private static volatile int period;

  // The class's lock guards the rest.
  private static final Map<List<String>, Integer> METHODS = new HashMap<>();
  private static final Map<Thread, ThreadCalls> THREADS = new IdentityHashMap<>();
  private static Records log;
  private static long startOfPeriod;
  private static int openInitialisers;
  private static int threadsSeen;
  private static int threadsAtNextSweep = THREADS_BETWEEN_SWEEPS;

  public static void count(int method) {
    ThreadCalls calls = runner;
    (calls.thread == Thread.currentThread() ? calls : OWN_CALLS.get()).count(method);
  }

  /** An initialiser may hand its work to other threads, so this holds for the calls of all. */
  public static synchronized void enterInitialiser() {
    if (openInitialisers == 0) reportAll();
    openInitialisers++;
  }

  public static synchronized void leaveInitialiser() {
    if (openInitialisers == 1) reportAll();
    openInitialisers--;
  }

  /** For the test runner: starts the period of this root class and test. Either may be empty. */
  @Override
  public void accept(String root, String test) {
    startPeriod(root, test);
  }

  static synchronized void start(Records records) {
    log = records;
    runner = OWN_CALLS.get();
    runner.runsTests = true;
    startOfPeriod = System.nanoTime();
  }

  static synchronized void finish() {
    startPeriod("", "");
    for (ThreadCalls calls : THREADS.values()) reportLife(calls);
    log.write("done");
  }

  static synchronized void fail(String cause) {
    log.write("error", cause);
  }

  /** A method keeps its id if several class loaders define it. */
  static synchronized int idOf(String className, String name, String descriptor, boolean isBridge) {
    List<String> key = Arrays.asList(className, name, descriptor);
    Integer id = METHODS.get(key);
    if (id != null) return id;
    log.write("method", className, name, descriptor, isBridge ? "bridge" : "");
    METHODS.put(key, METHODS.size());
    return METHODS.size() - 1;
  }

  private static synchronized void startPeriod(String root, String test) {
    long took = System.nanoTime() - startOfPeriod;
    runner = OWN_CALLS.get();
    runner.runsTests |= !test.isEmpty();
    reportAll();
    log.write("period", Long.toString(took), root, test);
    period++;
    startOfPeriod = System.nanoTime();
  }

  /** Some pools erase their threads' local variables, so a thread may be known already. */
  private static synchronized ThreadCalls register() {
    ThreadCalls calls = THREADS.get(Thread.currentThread());
    if (calls != null) return calls;
    if (THREADS.size() >= threadsAtNextSweep) reportAll();
    calls = new ThreadCalls(threadsSeen++, BIRTH.get());
    THREADS.put(calls.thread, calls);
    return calls;
  }

  /** Also forgets the threads that have ended. */
  private static void reportAll() {
    for (Iterator<ThreadCalls> all = THREADS.values().iterator(); all.hasNext();) {
      ThreadCalls calls = all.next();
      // Asking first makes all calls of a thread that has ended visible.
      boolean isAlive = calls.thread.isAlive();
      report(calls);
      if (isAlive) continue;
      reportLife(calls);
      all.remove();
    }
    threadsAtNextSweep = 2 * THREADS.size() + THREADS_BETWEEN_SWEEPS;
  }

  private static void report(ThreadCalls calls) {
    List<String> fields = new ArrayList<>();
    fields.add(openInitialisers > 0 ? "initialiser-calls" : "calls");
    fields.add(Integer.toString(calls.number));
    calls.takeNewCalls(fields);
    if (fields.size() > 2) log.write(fields.toArray(new String[0]));
  }

  private static void reportLife(ThreadCalls calls) {
    if (calls.runsTests || calls.firstPeriod == period) return;
    log.write("lived", Integer.toString(calls.number), Integer.toString(calls.firstPeriod));
  }
}
