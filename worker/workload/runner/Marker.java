package hotgrid;

/** Records when each test runs, so that the samples of any thread can be assigned to it. */
interface Marker {
  /** Records the test that runs from now on, or "" for none. */
  void mark(String test, Records journal);

  /** Records whose set-up runs outside tests from now on: a root's, or with "" that of all. */
  default void enter(String root) {}
}
