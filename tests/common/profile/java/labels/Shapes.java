package labels;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A method of each shape. labels_test.cc finds a line by the comment at its end. */
abstract class Shapes<K, V> implements Comparable<Shapes<K, V>>, Supplier<String> {
  static class Node<A, B> {}

  class Inner {}

  static class $Odd$Name {}

  final Object field = new Object(); // in both constructors

  Shapes() {}

  Shapes(List<K> keys) {} // in one constructor

  void plain(byte[][] bytes, String text, long number) {}

  void wildcards(Class<? super K> a, List<? extends V[]> b, Map<?, List<int[]>> c) {}

  void nested(Node<K, V>[] nodes, Inner inner, Map.Entry<K, V> entry, $Odd$Name odd) {}

  @SafeVarargs
  final <T extends Number & Comparable<T>> void varargs(T first, List<T>... rest) {}

  void date(String name, java.util.Date date) {}

  void date(String name, java.sql.Date date){}

      < T extends Number > void bound(T value){}

      < T extends Thread > void bound(T value) {}

  void größe(int a) {} // first overload

  void größe(long a) {} // second overload

  native void größe(char a);

  @Override
  public int compareTo(Shapes<K, V> other) {
    return 0; // behind a bridge
  }

  @Override
  public String get() {
    return "";
  }
}
