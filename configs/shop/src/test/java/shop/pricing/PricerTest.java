package shop.pricing;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static shop.Samples.KETTLE;
import static shop.Samples.MUG;

import java.util.Map;
import java.util.TreeMap;
import org.junit.Test;
import shop.Money;
import shop.Product;
import shop.Samples;
import shop.orders.Order;

public class PricerTest {
  private final Pricer pricer = new Pricer(
      Offer.multibuy(3, 2), Offer.percentOff(10, product -> product.price().cents() > 2000));

  private static Map<Integer, Money> packs() {
    Map<Integer, Money> packs = new TreeMap<>();
    packs.put(1, Money.parse("1.00"));
    packs.put(6, Money.parse("5.40"));
    packs.put(24, Money.parse("19.90"));
    packs.put(100, Money.parse("79"));
    packs.put(144, Money.parse("110"));
    return packs;
  }

  @Test
  public void appliesTheBestOfferToEachLine() {
    Order order = new Order("Ada").add(MUG, 3).add(KETTLE, 1);
    assertEquals(Money.parse("31.41"), pricer.price(order));
  }

  @Test
  public void neverChargesMoreThanTheListPrice() {
    for (Product product : Samples.products(1000)) {
      for (int quantity = 1; quantity <= 20; quantity++) {
        assertTrue(pricer.price(product, quantity).cents() <= product.price().cents() * quantity);
      }
    }
  }

  @Test
  public void buysALargerPackWhereThatIsCheaper() {
    assertEquals(Money.parse("19.90"), pricer.priceInPacks(23, packs()));
    assertEquals(Money.parse("20.90"), pricer.priceInPacks(25, packs()));
  }

  @Test
  public void morePiecesNeverCostLess() {
    Map<Integer, Money> packs = packs();
    Money previous = Money.ZERO;
    for (int quantity = 1; quantity <= 7000; quantity++) {
      Money price = pricer.priceInPacks(quantity, packs);
      assertTrue(price.compareTo(previous) >= 0);
      previous = price;
    }
  }
}
