package shop.catalogue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import shop.Product;

/** The products, with a search that forgives typing mistakes. Not thread-safe. */
public final class Catalogue {
  private static final int MOST_MISTAKES = 2;

  private final List<Product> products = new ArrayList<>();
  private final Map<String, Product> bySku = new HashMap<>();
  private final Map<String, BitSet> byWord = new LinkedHashMap<>();
  private final EditDistance distance = new EditDistance();
  private double[] scores = new double[0];

  public void add(Product... more) {
    add(Arrays.asList(more));
  }

  public void add(Iterable<? extends Product> more) {
    for (Product product : more) {
      if (bySku.putIfAbsent(product.sku(), product) != null) {
        throw new IllegalArgumentException("two products are " + product.sku());
      }
      for (String word : words(product.name())) {
        byWord.computeIfAbsent(word, unused -> new BitSet()).set(products.size());
      }
      products.add(product);
    }
  }

  public Optional<Product> find(String sku) {
    return Optional.ofNullable(bySku.get(sku));
  }

  public List<Product> search(String query, int limit) {
    return search(query, limit, product -> true);
  }

  /** The products that share words with the query, best first. Rare words count for more. */
  public List<Product> search(String query, int limit, Predicate<? super Product> filter) {
    if (scores.length < products.size()) scores = new double[products.size()];
    Arrays.fill(scores, 0);
    for (String word : words(query)) correct(word).map(byWord::get).ifPresent(this::score);

    Best<Product> best = new Best<>(limit);
    for (int i = 0; i < products.size(); i++) {
      if (scores[i] > 0 && filter.test(products.get(i))) best.offer(products.get(i), scores[i]);
    }
    return best.toList();
  }

  /** The catalogue's word that is closest to this one, if any is close. */
  public Optional<String> correct(String word) {
    if (byWord.containsKey(word)) return Optional.of(word);
    String closest = null;
    int mistakes = MOST_MISTAKES + 1;
    for (String known : byWord.keySet()) {
      if (Math.abs(known.length() - word.length()) >= mistakes) continue;
      int edits = distance.between(word, known);
      if (edits < mistakes) {
        closest = known;
        mistakes = edits;
      }
    }
    return Optional.ofNullable(closest);
  }

  private void score(BitSet matches) {
    double rarity = Math.log(1 + (double) products.size() / matches.cardinality());
    for (int i = matches.nextSetBit(0); i >= 0; i = matches.nextSetBit(i + 1)) scores[i] += rarity;
  }

  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    for (int i = 0; i <= text.length(); i++) {
      if (i < text.length() && Character.isLetterOrDigit(text.charAt(i))) {
        word.append(Character.toLowerCase(text.charAt(i)));
      } else if (word.length() > 0) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    return words;
  }
}
