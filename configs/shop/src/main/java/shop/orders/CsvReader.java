package shop.orders;

import java.util.ArrayList;
import java.util.List;

/** Reads comma-separated rows. A quoted field may hold commas, line ends and doubled quotes. */
final class CsvReader {
  private final CharSequence text;
  private final StringBuilder field = new StringBuilder();
  private int position;

  CsvReader(CharSequence text) {
    this.text = text;
  }

  boolean hasRow() {
    return position < text.length();
  }

  List<String> readRow() {
    List<String> row = new ArrayList<>();
    do {
      row.add(readField());
    } while (accept(','));
    accept('\r');
    accept('\n');
    return row;
  }

  private String readField() {
    field.setLength(0);
    if (accept('"')) readQuoted();
    while (hasRow() && ",\r\n".indexOf(text.charAt(position)) < 0) {
      field.append(text.charAt(position++));
    }
    return field.toString();
  }

  private void readQuoted() {
    while (hasRow()) {
      char c = text.charAt(position++);
      if (c == '"' && !accept('"')) return;
      field.append(c);
    }
    throw new IllegalArgumentException("a quote is never closed");
  }

  private boolean accept(char c) {
    if (!hasRow() || text.charAt(position) != c) return false;
    position++;
    return true;
  }
}
