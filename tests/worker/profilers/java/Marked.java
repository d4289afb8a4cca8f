import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Marks two tests as the runner does. Each allocates 1 MiB at a time, in a method of its own. */
public final class Marked {
  @Name("hotgrid.Test")
  static final class Test extends Event {
    String name;
  }

  private static volatile Object sink;

  public static void main(String[] args) throws Exception {
    // JFR moves a string that comes again into a pool.
    for (int round = 0; round < 3; round++) {
      mark("example.MarkedTest.first");
      first(300);
      startAnotherChunk();
      first(300);
      mark(null);
      between();
      mark("example.MarkedTest.zweite Größe");
      Thread thread = new Thread(Marked::second);
      thread.start();
      thread.join();
      mark("");
    }
  }

  private static void mark(String name) {
    Test event = new Test();
    event.name = name;
    event.commit();
  }

  private static void startAnotherChunk() {
    try (Recording recording = new Recording()) {
      recording.start();
    }
  }

  private static void first(int depth) {
    if (depth > 1) {
      first(depth - 1);
    } else {
      sink = new byte[1 << 20];
    }
  }

  private static void between() {
    sink = new byte[1 << 20];
  }

  private static void second() {
    sink = new byte[1 << 20];
  }
}
