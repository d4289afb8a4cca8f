package shop.warehouse;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static shop.Samples.KETTLE;
import static shop.Samples.MUG;

import org.junit.Test;
import shop.orders.Order;

public class InventoryTest {
  private final Inventory inventory = new Inventory();

  @Test
  public void reservesAWholeOrderOrNothing() {
    inventory.receive(MUG, 5);
    assertFalse(inventory.reserve(new Order("Ada").add(MUG, 2).add(KETTLE, 1)));
    assertEquals(5, inventory.available(MUG));
    assertTrue(inventory.reserve(new Order("Bo").add(MUG, 2)));
    assertEquals(3, inventory.available(MUG));
  }

  @Test
  public void moreStockLowersTheRiskOfRunningOut() {
    int[] pastSales = {0, 1, 1, 2, 3, 5, 9};
    double previous = 1;
    for (int delivery = 0; delivery < 30; delivery++) {
      inventory.receive(MUG, 5);
      double risk = inventory.riskOfRunningOut(MUG, pastSales, 28, 40_000);
      assertTrue(risk <= previous);
      previous = risk;
    }
    assertEquals(0, previous, 0.01);
  }
}
