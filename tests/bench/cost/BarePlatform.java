import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The least that runs one test on the JUnit Platform. The arguments are its class and method. */
public final class BarePlatform {
  public static void main(String[] args) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create().execute(
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectMethod(args[0], args[1]))
            .build(),
        listener);
    System.exit(listener.getSummary().getTestsSucceededCount() == 1 ? 0 : 1);
  }
}
