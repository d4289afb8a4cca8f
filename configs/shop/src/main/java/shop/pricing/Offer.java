package shop.pricing;

import java.util.function.Predicate;
import shop.Money;
import shop.Product;

/** A way to pay less for some quantity of a product. */
public interface Offer {
  /** Zero where the offer does not apply. */
  Money saving(Product product, int quantity);

  static Offer percentOff(int percent, Predicate<? super Product> applies) {
    return (product, quantity) -> {
      if (!applies.test(product)) return Money.ZERO;
      return product.price().times(quantity).times(percent / 100.0);
    };
  }

  /** As in three for the price of two. */
  static Offer multibuy(int take, int pay) {
    return (product, quantity) -> product.price().times(quantity / take * (take - pay));
  }
}
