package shop;

/** An amount in cents. */
public final class Money implements Comparable<Money> {
  public static final Money ZERO = new Money(0);

  private final long cents;

  private Money(long cents) {
    this.cents = cents;
  }

  public static Money ofCents(long cents) {
    return new Money(cents);
  }

  /** Reads "12", "12.5" or "12.50". */
  public static Money parse(String text) {
    long cents = 0;
    int decimals = -1;
    int digits = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '.' && decimals < 0) {
        decimals = 0;
      } else if (c >= '0' && c <= '9' && decimals < 2) {
        cents = Math.addExact(Math.multiplyExact(cents, 10), c - '0');
        digits++;
        if (decimals >= 0) decimals++;
      } else {
        throw new NumberFormatException("not an amount: " + text);
      }
    }
    if (digits == 0) throw new NumberFormatException("not an amount: " + text);
    return new Money(Math.multiplyExact(cents, decimals == 2 ? 1 : decimals == 1 ? 10 : 100));
  }

  public long cents() {
    return cents;
  }

  public Money plus(Money other) {
    return new Money(Math.addExact(cents, other.cents));
  }

  public Money minus(Money other) {
    return new Money(Math.subtractExact(cents, other.cents));
  }

  public Money times(int quantity) {
    return new Money(Math.multiplyExact(cents, quantity));
  }

  /** Rounds to the nearest cent, and half a cent to the even one. */
  public Money times(double factor) {
    return new Money((long) Math.rint(cents * factor));
  }

  @Override
  public int compareTo(Money other) {
    return Long.compare(cents, other.cents);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Money && ((Money) other).cents == cents;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(cents);
  }

  @Override
  public String toString() {
    long size = Math.abs(cents);
    return (cents < 0 ? "-" : "") + size / 100 + (size % 100 < 10 ? ".0" : ".") + size % 100;
  }
}
