package shop.catalogue;

import static java.util.Arrays.asList;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static shop.Samples.KETTLE;
import static shop.Samples.MUG;
import static shop.Samples.PAN;

import java.util.List;
import org.junit.Test;
import shop.Product;
import shop.Samples;

public class CatalogueTest {
  private static final List<Product> PRODUCTS = Samples.products(4000);

  private final Catalogue kitchen = Samples.catalogueOf(asList(KETTLE, MUG, PAN));

  @Test
  public void ranksRareWordsFirst() {
    assertEquals(asList(MUG, KETTLE, PAN), kitchen.search("STEEL mug", 5));
  }

  @Test
  public void leavesUnlikeWordsUncorrected() {
    assertEquals("kettle", kitchen.correct("ketle").get());
    assertFalse(kitchen.correct("teapot").isPresent());
  }

  @Test
  public void refusesASecondProductWithOneNumber() {
    assertThrows(IllegalArgumentException.class, () -> kitchen.add(MUG));
  }

  @Test
  public void findsEveryProductByItsName() {
    Catalogue catalogue = Samples.catalogueOf(PRODUCTS);
    for (Product product : PRODUCTS) {
      assertEquals(product, catalogue.search(product.name(), 10).get(0));
    }
  }

  @Test
  public void findsProductsDespiteAMistake() {
    Catalogue catalogue = Samples.catalogueOf(PRODUCTS);
    for (Product product : PRODUCTS.subList(PRODUCTS.size() - 800, PRODUCTS.size())) {
      String query = product.name().substring(0, 3) + 'x' + product.name().substring(3);
      assertEquals(product, catalogue.search(query, 3).get(0));
    }
  }

  @Test
  public void keepsToABudget() {
    Catalogue catalogue = Samples.catalogueOf(PRODUCTS);
    for (int cents = 1000; cents < 9000; cents += 8) {
      int budget = cents;
      List<Product> found = catalogue.search("oak lamp", 20, p -> p.price().cents() <= budget);
      assertEquals(20, found.size());
      for (Product product : found) assertTrue(product.price().cents() <= budget);
    }
  }
}
