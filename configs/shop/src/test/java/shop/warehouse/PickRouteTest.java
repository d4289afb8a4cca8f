package shop.warehouse;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import org.junit.Test;
import shop.warehouse.PickRoute.Shelf;

public class PickRouteTest {
  private static List<Shelf> shelves(int count, int aisles, long seed) {
    Random random = new Random(seed);
    List<Shelf> shelves = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      shelves.add(new Shelf(random.nextInt(aisles), random.nextInt(Shelf.AISLE_LENGTH)));
    }
    return shelves;
  }

  @Test
  public void changesAisleAtTheNearerEnd() {
    assertEquals(9, new Shelf(0, 1).stepsTo(new Shelf(2, 2)));
    assertEquals(9, new Shelf(0, 59).stepsTo(new Shelf(2, 58)));
  }

  @Test
  public void visitsEveryShelfAndKeepsItsStart() {
    List<Shelf> shelves = shelves(200, 12, 1);
    PickRoute route = new PickRoute(shelves);
    route.shorten();
    assertEquals(shelves.get(0), route.stops().get(0));
    assertEquals(new HashSet<>(shelves), new HashSet<>(route.stops()));
  }

  @Test
  public void savesMostOfTheWalkOnABusyDay() {
    for (int round = 0; round < 40; round++) {
      PickRoute route = new PickRoute(shelves(600, 30, round));
      int before = route.steps();
      route.shorten();
      assertTrue(route.steps() < before / 10);
    }
  }
}
