package shop.catalogue;

import java.util.ArrayList;
import java.util.List;

/** Keeps the items with the highest scores. Of two with one score, the earlier is better. */
final class Best<T> {
  private final List<T> items = new ArrayList<>();
  private final double[] scores;

  Best(int limit) {
    scores = new double[limit];
  }

  void offer(T item, double score) {
    int place = items.size();
    while (place > 0 && scores[place - 1] < score) place--;
    if (place == scores.length) return;
    if (items.size() == scores.length) items.remove(items.size() - 1);
    System.arraycopy(scores, place, scores, place + 1, items.size() - place);
    scores[place] = score;
    items.add(place, item);
  }

  List<T> toList() {
    return new ArrayList<>(items);
  }
}
