import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

/** The least that runs one JUnit 4 test. The arguments are its class and its method. */
public final class BareJunit4 {
  public static void main(String[] args) throws ClassNotFoundException {
    Result result = new JUnitCore().run(Request.method(Class.forName(args[0]), args[1]));
    System.exit(result.wasSuccessful() && result.getRunCount() == 1 ? 0 : 1);
  }
}
