package shop.orders;

import static java.util.Arrays.asList;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static shop.Samples.KETTLE;
import static shop.Samples.MUG;

import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import shop.Product;
import shop.Samples;

public class OrderImporterTest {
  private final OrderImporter importer =
      new OrderImporter(Samples.catalogueOf(asList(KETTLE, MUG)));
  private final List<String> problems = new ArrayList<>();

  @Test
  public void addsUpACustomersRows() {
    List<Order> orders = importer.read("Ada,M1,2,4.50\r\nBo,K1,1,24.9\nAda,M1,3,4.5", problems);
    assertEquals(2, orders.size());
    assertEquals(5, (int) orders.get(0).quantities().get(MUG));
  }

  @Test
  public void readsQuotedFields() {
    List<Order> orders = importer.read("\"Smith, \"\"Jo\"\"\",M1,1,4.50\n", problems);
    assertEquals("Smith, \"Jo\"", orders.get(0).customer());
    assertThrows(IllegalArgumentException.class, () -> importer.read("\"Smith,M1", problems));
  }

  @Test
  public void namesTheRowsThatItCannotTake() {
    assertEquals(0, importer.read("Ada,X9,1,1\nAda,M1,1,3\nAda\n", problems).size());
    assertEquals(asList("row 1: there is no X9", "row 2: M1 costs 4.50", "row 3: it has 1 fields"),
        problems);
  }

  @Test
  public void importsAMonthOfOrders() {
    List<Product> products = Samples.products(1000);
    StringBuilder csv = new StringBuilder();
    for (int row = 0; row < products.size(); row++) {
      Product product = products.get(row);
      csv.append("\"Harbour Street Homeware, branch ").append(row % 50);
      csv.append(", goods entrance behind the old market hall, ring twice\",");
      csv.append(product.sku()).append(",2,").append(product.price()).append('\n');
    }
    OrderImporter daily = new OrderImporter(Samples.catalogueOf(products));
    for (int day = 0; day < 30; day++) assertEquals(50, daily.read(csv, problems).size());
    assertEquals(0, problems.size());
  }
}
