package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;

public class MoneyTest {
  @Test
  public void readsUpToTwoDecimals() {
    assertEquals(1200, Money.parse("12").cents());
    assertEquals(1250, Money.parse("12.5").cents());
    assertEquals(1205, Money.parse("12.05").cents());
  }

  @Test
  public void refusesWhatIsNoAmount() {
    for (String text : new String[] {"", ".", "1.234", "1.2.3", "ten"}) {
      assertThrows(NumberFormatException.class, () -> Money.parse(text));
    }
  }

  @Test
  public void roundsHalfACentToEven() {
    assertEquals(2, Money.ofCents(5).times(0.5).cents());
    assertEquals(4, Money.ofCents(7).times(0.5).cents());
  }

  @Test
  public void readsWhatItWrites() {
    for (long cents = 0; cents < 20_000; cents++) {
      assertEquals(cents, Money.parse(Money.ofCents(cents).toString()).cents());
    }
  }
}
