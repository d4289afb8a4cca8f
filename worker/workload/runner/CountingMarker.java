package hotgrid;

import java.util.function.BiConsumer;

/** Tells the counting agent which class and which test are running. */
final class CountingMarker implements Marker {
  private final BiConsumer<String, String> counter;
  private String root = "";
  private String test = "";

  @SuppressWarnings("unchecked")
  CountingMarker() throws ReflectiveOperationException {
    counter = (BiConsumer<String, String>) Framework.create("java.hotgrid.Counter");
  }

  @Override
  public synchronized void mark(String name, Records journal) {
    test = name;
    counter.accept(root, test);
  }

  @Override
  public synchronized void enter(String name) {
    root = name;
    counter.accept(root, test);
  }
}
