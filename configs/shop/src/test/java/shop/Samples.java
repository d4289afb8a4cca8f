package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import shop.catalogue.Catalogue;

/** Made-up products, the same in every run. */
public final class Samples {
  public static final Product KETTLE = new Product("K1", "Steel kettle", Money.parse("24.90"));
  public static final Product MUG = new Product("M1", "Blue mug", Money.parse("4.50"));
  public static final Product PAN = new Product("P1", "Steel frying pan", Money.parse("31"));

  private static final String[] MATERIALS = {"oak", "steel", "linen", "glass", "copper", "wool"};
  private static final String[] KINDS = {"lamp", "chair", "bowl", "shelf", "blanket", "mirror"};

  private Samples() {}

  /** Each is named by a brand of its own, a material and a kind. */
  public static List<Product> products(int count) {
    Random random = new Random(1);
    List<Product> products = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      StringBuilder name = new StringBuilder();
      for (int syllables = 4 + random.nextInt(3); syllables > 0; syllables--) {
        name.append("bdfgklmnprstv".charAt(random.nextInt(13)));
        name.append("aeiou".charAt(random.nextInt(5)));
      }
      name.append(' ').append(MATERIALS[random.nextInt(MATERIALS.length)]);
      name.append(' ').append(KINDS[random.nextInt(KINDS.length)]);
      products.add(new Product("A" + i, name.toString(), Money.ofCents(99 + random.nextInt(9000))));
    }
    return products;
  }

  public static Catalogue catalogueOf(List<Product> products) {
    Catalogue catalogue = new Catalogue();
    catalogue.add(products);
    return catalogue;
  }
}
