package shop.warehouse;

import java.util.Arrays;
import java.util.List;

/** A short round through the warehouse that starts and ends at the first shelf. */
public final class PickRoute {
  /** Aisles run side by side, and a picker can change aisle only at their ends. */
  public static final class Shelf {
    public static final int AISLE_LENGTH = 60;
    private static final int AISLE_WIDTH = 3;

    private final int aisle;
    private final int position;

    public Shelf(int aisle, int position) {
      this.aisle = aisle;
      this.position = position;
    }

    public int stepsTo(Shelf other) {
      if (aisle == other.aisle) return Math.abs(position - other.position);
      int byFront = position + other.position;
      return Math.min(byFront, 2 * AISLE_LENGTH - byFront)
          + AISLE_WIDTH * Math.abs(aisle - other.aisle);
    }
  }

  private final Shelf[] stops;

  /** Visits the shelves in the order given, until it is shortened. */
  public PickRoute(List<Shelf> shelves) {
    stops = shelves.toArray(new Shelf[0]);
  }

  public List<Shelf> stops() {
    return Arrays.asList(stops.clone());
  }

  public int steps() {
    int steps = 0;
    for (int i = 0; i < stops.length; i++) steps += stops[i].stepsTo(after(i));
    return steps;
  }

  /** Walks parts of the round the other way for as long as that saves steps. */
  public void shorten() {
    boolean saved = true;
    while (saved) {
      saved = false;
      for (int first = 1; first < stops.length; first++) saved |= reverseBestPart(first);
    }
  }

  private boolean reverseBestPart(int first) {
    Shelf before = stops[first - 1];
    int bestLast = first;
    int bestSaving = 0;
    for (int last = first + 1; last < stops.length; last++) {
      int now = before.stepsTo(stops[first]) + stops[last].stepsTo(after(last));
      int reversed = before.stepsTo(stops[last]) + stops[first].stepsTo(after(last));
      if (now - reversed > bestSaving) {
        bestSaving = now - reversed;
        bestLast = last;
      }
    }
    reverse(first, bestLast);
    return bestSaving > 0;
  }

  private void reverse(int first, int last) {
    for (; first < last; first++, last--) {
      Shelf shelf = stops[first];
      stops[first] = stops[last];
      stops[last] = shelf;
    }
  }

  private Shelf after(int index) {
    return stops[index + 1 == stops.length ? 0 : index + 1];
  }
}
