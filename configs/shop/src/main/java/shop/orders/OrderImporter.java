package shop.orders;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import shop.Money;
import shop.Product;
import shop.catalogue.Catalogue;

/** Reads a reseller's file, whose rows are a customer, an article, a quantity and a price. */
public final class OrderImporter {
  private final Catalogue catalogue;

  public OrderImporter(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** One order for each customer. A row that cannot be taken adds to {@code problems}. */
  public List<Order> read(CharSequence csv, List<? super String> problems) {
    Map<String, Order> orders = new LinkedHashMap<>();
    CsvReader reader = new CsvReader(csv);
    for (int number = 1; reader.hasRow(); number++) {
      List<String> row = reader.readRow();
      try {
        take(row, orders);
      } catch (IllegalArgumentException problem) {
        problems.add("row " + number + ": " + problem.getMessage());
      }
    }
    return new ArrayList<>(orders.values());
  }

  private void take(List<String> row, Map<String, Order> orders) {
    if (row.size() != 4) throw new IllegalArgumentException("it has " + row.size() + " fields");
    Product product = catalogue.find(row.get(1)).orElse(null);
    if (product == null) throw new IllegalArgumentException("there is no " + row.get(1));
    if (!Money.parse(row.get(3)).equals(product.price())) {
      throw new IllegalArgumentException(product.sku() + " costs " + product.price());
    }
    int quantity = Integer.parseInt(row.get(2));
    if (quantity < 1) throw new IllegalArgumentException("the quantity is " + quantity);
    orders.computeIfAbsent(row.get(0), Order::new).add(product, quantity);
  }
}
