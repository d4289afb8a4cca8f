package hotgrid;

/** Writes the progress of the tests for the worker, unbuffered. journal.h lists the records. */
final class Journal {
  boolean stopsAtFailure;

  private final Records records;
  private final Marker marker;
  private final String nameSuffix;
  private final LeftThreads threads;
  private TestId enteredClass;
  private TestId running;
  private Thread thread;
  private int depth;

  /** The marker, which may be null, gets the name of each test with the suffix. */
  Journal(Records records, Marker marker, String nameSuffix) {
    this.records = records;
    this.marker = marker;
    this.nameSuffix = nameSuffix;
    threads = new LeftThreads(records);
  }

  void enter(String root) {
    threads.addNew(null);
    enteredClass = new TestId(root, root, "");
    records.write("enter", root);
    if (marker != null) marker.enter(root);
  }

  /** What the root that was entered does now is for the tests of other roots too. */
  void share() {
    if (marker != null) marker.enter("");
  }

  void leave() {
    threads.addNew(enteredClass);
    enteredClass = null;
    records.write("leave");
    share();
    // One class's interrupt must not fail the next.
    Thread.interrupted();
  }

  void found(TestId test, boolean parameterised) {
    write("found", test, parameterised ? "parameterised" : "");
  }

  void alias(TestId test, String name) {
    write("alias", test, name);
  }

  /** The class has tests that its engine registers only as it runs. */
  void unlisted(String root) {
    records.write("unlisted", root);
  }

  /** Calls nest, as the invocations of a parameterised test do within their method. */
  synchronized void start(TestId test) {
    write("start", test, "");
    depth++;
    if (test.equals(running)) return;
    // TestNG's engine ends a parameterised test only when its class ends.
    if (running != null && thread != Thread.currentThread()) records.write("overlap");
    threads.addNew(running != null ? running : enteredClass);
    running = test;
    thread = Thread.currentThread();
    if (marker != null) marker.mark(test.className + "." + test.method + nameSuffix, records);
  }

  synchronized void end() {
    if (depth == 0 || --depth > 0) return;
    if (marker != null) marker.mark("", records);
    threads.addNew(running);
    running = null;
    records.write("end");
  }

  synchronized boolean isRunning() {
    return running != null;
  }

  void failed(TestId test, Throwable cause) {
    write("failed", test, "");
    System.err.println(test.className + "." + test.method + " failed: " + cause);
    if (!stopsAtFailure) return;
    done();
    Runtime.getRuntime().halt(0);
  }

  /** An assumption did not hold, in the test or in one of its invocations. */
  void aborted(TestId test) {
    write("aborted", test, "");
  }

  void skipped(TestId test, String reason) {
    write("skipped", test, reason);
  }

  /** The framework cannot run the test without another, which was not asked for. */
  void needs(TestId test, TestId other) {
    write("needs", test, other.className + "." + other.method);
  }

  /** Something outside any test failed, such as the loading or the set-up of a class. */
  void broken(String root, Throwable cause) {
    Throwable first = cause;
    for (int i = 0; i < 10 && first.getCause() != null; i++) first = first.getCause();
    records.write("broken", root, first.toString());
    cause.printStackTrace();
  }

  /** The build runs tests in parallel, which we have switched off. */
  void parallel() {
    records.write("parallel");
  }

  void done() {
    records.write("done");
  }

  private void write(String kind, TestId test, String detail) {
    records.write(kind, test.root, test.className, test.method, detail);
  }
}
