package hotgrid;

import java.io.InputStream;
import java.io.InterruptedIOException;

/**
 * Standard input as Surefire leaves it: open, and silent. A server that runs until a key is pressed
 * relies on that. Only the thread of the tests gets the end of the input, so that they cannot hang.
 */
final class OpenInput extends InputStream {
  private final Thread threadOfTests = Thread.currentThread();

  @Override
  public int read() throws InterruptedIOException {
    try {
      if (Thread.currentThread() != threadOfTests) Thread.sleep(Long.MAX_VALUE);
      return -1;
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }
}
