package shop.pricing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import shop.Money;
import shop.Product;
import shop.orders.Order;

/** Works out the least that a customer can pay. Not thread-safe. */
public final class Pricer {
  private final List<Offer> offers;
  private long[] cheapest = new long[0];

  public Pricer(Offer... offers) {
    this.offers = Arrays.asList(offers);
  }

  public Money price(Order order) {
    Money total = Money.ZERO;
    for (Map.Entry<Product, Integer> line : order.quantities().entrySet()) {
      total = total.plus(price(line.getKey(), line.getValue()));
    }
    return total;
  }

  /** Offers do not add up: the best one counts. */
  public Money price(Product product, int quantity) {
    Money best = Money.ZERO;
    for (Offer offer : offers) {
      Money saving = offer.saving(product, quantity);
      if (saving.compareTo(best) > 0) best = saving;
    }
    return product.price().times(quantity).minus(best);
  }

  /** The price of at least {@code quantity} pieces from a supplier that sells only whole packs. */
  public Money priceInPacks(int quantity, Map<Integer, Money> packs) {
    if (packs.isEmpty()) throw new IllegalArgumentException("there are no packs");
    if (cheapest.length <= quantity) cheapest = new long[2 * quantity + 1];
    Arrays.fill(cheapest, 1, quantity + 1, Long.MAX_VALUE);
    packs.forEach((size, price) -> tryPack(quantity, size, price.cents()));
    return Money.ofCents(cheapest[quantity]);
  }

  private void tryPack(int quantity, int size, long cents) {
    for (int pieces = 1; pieces <= quantity; pieces++) {
      cheapest[pieces] = Math.min(cheapest[pieces], cheapest[Math.max(pieces - size, 0)] + cents);
    }
  }
}
