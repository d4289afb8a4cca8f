package hotgrid;

import java.util.Arrays;
import java.util.List;

/**
 * The calls of one thread. Only that thread adds to them, so it needs no lock and loses none.
 * Another thread may see a call late, until the two have synchronised.
 */
final class ThreadCalls {
  private static final int PAGE = 64;

  final Thread thread = Thread.currentThread();
  final int number;
  final int firstPeriod;
  /** It starts tests, so it is no thread that a test has left behind. */
  boolean runsTests;

  /** Each page has the counts of some methods, and then what was reported of each count. */
  private long[][] pages = new long[0][];

  ThreadCalls(int number, int firstPeriod) {
    this.number = number;
    this.firstPeriod = firstPeriod;
  }

  void count(int method) {
    int index = method / PAGE;
    long[][] all = pages;
    long[] page = index < all.length && all[index] != null ? all[index] : addPage(index);
    page[method % PAGE]++;
  }

  private long[] addPage(int index) {
    if (index >= pages.length) pages = Arrays.copyOf(pages, 2 * index + 1);
    return pages[index] = new long[2 * PAGE];
  }

  /** Adds each method that has new calls, and their number. Calls must not overlap. */
  void takeNewCalls(List<String> fields) {
    long[][] all = pages;
    for (int index = 0; index < all.length; index++) {
      long[] page = all[index];
      if (page == null) continue;
      for (int i = 0; i < PAGE; i++) {
        long calls = page[i];
        if (calls == page[PAGE + i]) continue;
        fields.add(Integer.toString(index * PAGE + i));
        fields.add(Long.toString(calls - page[PAGE + i]));
        page[PAGE + i] = calls;
      }
      // The next report then costs only as much as the calls before it.
      if (thread == Thread.currentThread()) all[index] = null;
    }
  }
}
