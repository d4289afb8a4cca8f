package shop.orders;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import shop.Product;

/** What one customer wants, and how many of each. */
public final class Order {
  private final String customer;
  private final Map<Product, Integer> quantities = new LinkedHashMap<>();

  public Order(String customer) {
    this.customer = customer;
  }

  public Order add(Product product, int quantity) {
    if (quantity < 1) throw new IllegalArgumentException("cannot order " + quantity);
    quantities.merge(product, quantity, Math::addExact);
    return this;
  }

  public String customer() {
    return customer;
  }

  public Map<Product, Integer> quantities() {
    return Collections.unmodifiableMap(quantities);
  }
}
