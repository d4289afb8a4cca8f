package shop.warehouse;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import shop.Product;
import shop.orders.Order;

/** What is on the shelves. */
public final class Inventory {
  private final Map<Product, Integer> stock = new HashMap<>();

  public void receive(Product product, int quantity) {
    stock.merge(product, quantity, Math::addExact);
  }

  public int available(Product product) {
    return stock.getOrDefault(product, 0);
  }

  /** Takes the whole order off the shelves, or nothing. */
  public boolean reserve(Order order) {
    for (Map.Entry<Product, Integer> line : order.quantities().entrySet()) {
      if (available(line.getKey()) < line.getValue()) return false;
    }
    order.quantities().forEach((product, quantity) -> receive(product, -quantity));
    return true;
  }

  /** The chance of running out within {@code days}, if each is like a random day of the past. */
  public double riskOfRunningOut(Product product, int[] pastSales, int days, int trials) {
    SplittableRandom random = new SplittableRandom(product.sku().hashCode());
    int onShelf = available(product);
    int shortages = 0;
    for (int trial = 0; trial < trials; trial++) {
      if (simulateSales(pastSales, days, random) > onShelf) shortages++;
    }
    return (double) shortages / trials;
  }

  private static int simulateSales(int[] pastSales, int days, SplittableRandom random) {
    int sold = 0;
    for (int day = 0; day < days; day++) sold += pastSales[random.nextInt(pastSales.length)];
    return sold;
  }
}
