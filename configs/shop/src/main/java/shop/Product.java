package shop;

/** Something that the shop sells. The catalogue has one for each article number. */
public final class Product {
  private final String sku;
  private final String name;
  private final Money price;

  public Product(String sku, String name, Money price) {
    this.sku = sku;
    this.name = name;
    this.price = price;
  }

  public String sku() {
    return sku;
  }

  public String name() {
    return name;
  }

  public Money price() {
    return price;
  }

  @Override
  public String toString() {
    return sku + " " + name;
  }
}
