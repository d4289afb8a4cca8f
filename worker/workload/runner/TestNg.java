package hotgrid;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ISuite;
import org.testng.ISuiteListener;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** TestNG 6 and 7, with classes or with suite files. */
final class TestNg extends Framework {
  private final List<Class<?>> classes = new ArrayList<>();

  /** TestNG cannot list tests, so this starts a run from which the Chooser removes every test. */
  @Override
  void list() throws Exception {
    super.list();
    start();
  }

  @Override
  void list(Class<?> candidate) {
    if (!isAbstract(candidate) && !candidate.isAnonymousClass()) classes.add(candidate);
  }

  /** Any class may set up the suite, make another class, or have a test that others depend on. */
  @Override
  void run() throws Exception {
    list();
  }

  @Override
  void run(Class<?> root) {
    list(root);
  }

  private void start() throws Exception {
    TestNG testng = new TestNG(false);
    testng.setVerbose(0);
    List<String> suiteFiles = plan.values("suite-file");
    if (suiteFiles.isEmpty()) {
      testng.setTestClasses(classes.toArray(new Class<?>[0]));
    } else {
      testng.setTestSuites(suiteFiles);
    }
    List<String> included = plan.values("include-group");
    if (!included.isEmpty()) testng.setGroups(String.join(",", included));
    List<String> excluded = plan.values("exclude-group");
    if (!excluded.isEmpty()) testng.setExcludedGroups(String.join(",", excluded));
    for (String name : plan.values("listener")) testng.addListener((ITestNGListener) create(name));
    testng.addListener((ITestNGListener) new Chooser());
    testng.addListener((ITestNGListener) new Listener());
    testng.run();
  }

  private static TestId idOf(ITestNGMethod method) {
    String className = method.getTestClass() == null
        ? method.getRealClass().getName()
        : method.getTestClass().getRealClass().getName();
    return new TestId(className, className, method.getMethodName());
  }

  private final class Chooser implements ISuiteListener, IMethodInterceptor {
    @Override
    public void onStart(ISuite suite) {
      runOneAtATime(suite.getXmlSuite());
      if (!plan.tests.isEmpty()) return;
      for (ITestNGMethod method : suite.getAllMethods()) {
        int parameters = method.getConstructorOrMethod().getParameterTypes().length;
        journal.found(idOf(method), parameters > 0);
      }
      for (ITestNGMethod method : suite.getExcludedMethods()) {
        if (method.isTest() && !method.getEnabled()) journal.skipped(idOf(method), "disabled");
      }
    }

    @Override
    public void onFinish(ISuite suite) {}

    private void runOneAtATime(XmlSuite suite) {
      suite.setThreadCount(1);
      suite.setDataProviderThreadCount(1);
      for (XmlTest test : suite.getTests()) {
        test.setThreadCount(1);
        // A string or an enumeration, by version.
        String mode = String.valueOf(test.getParallel());
        if (!mode.equalsIgnoreCase("none") && !mode.equalsIgnoreCase("false")) journal.parallel();
      }
    }

    /** Keeps the plan's tests and what they depend on, without which TestNG refuses them. */
    @Override
    public List<IMethodInstance> intercept(List<IMethodInstance> all, ITestContext context) {
      List<IMethodInstance> kept = new ArrayList<>();
      for (IMethodInstance each : all) {
        if (plan.tests.contains(idOf(each.getMethod()))) kept.add(each);
      }
      Set<TestId> reported = new HashSet<>();
      for (IMethodInstance chosen : new ArrayList<>(kept)) {
        for (IMethodInstance needed : dependenciesOf(chosen, all)) {
          if (!kept.contains(needed)) kept.add(needed);
          TestId id = idOf(needed.getMethod());
          if (!plan.tests.contains(id) && reported.add(id))
            journal.needs(idOf(chosen.getMethod()), id);
        }
      }
      return kept;
    }

    /** The test itself, and all that it depends on, however indirectly. */
    private List<IMethodInstance> dependenciesOf(IMethodInstance test, List<IMethodInstance> all) {
      List<IMethodInstance> found = new ArrayList<>();
      found.add(test);
      for (int i = 0; i < found.size(); i++) {
        for (IMethodInstance each : all) {
          if (needs(found.get(i).getMethod(), each.getMethod()) && !found.contains(each)) {
            found.add(each);
          }
        }
      }
      return found;
    }

    /** TestNG qualifies a plain name with a class, and leaves a pattern as it is. */
    private boolean isNamed(ITestNGMethod method, String name) {
      if (method.getMethodName().matches(name)) return true;
      for (Class<?> type = method.getRealClass(); type != null; type = type.getSuperclass()) {
        String qualified = type.getName() + "." + method.getMethodName();
        if (qualified.equals(name) || qualified.matches(name)) return true;
      }
      return false;
    }

    private boolean needs(ITestNGMethod test, ITestNGMethod other) {
      for (String name : test.getMethodsDependedUpon()) {
        if (isNamed(other, name)) return true;
      }
      for (String pattern : test.getGroupsDependedUpon()) {
        for (String group : other.getGroups()) {
          if (group.matches(pattern)) return true;
        }
      }
      return false;
    }
  }

  private final class Listener extends TestListenerAdapter implements IInvokedMethodListener {
    @Override
    public void beforeInvocation(IInvokedMethod call, ITestResult result) {
      TestId id = idOf(call.getTestMethod());
      if (!call.isTestMethod()) {
        journal.enter(id.root);
        if (!isOnlyForItsClass(call.getTestMethod())) journal.share();
      } else if (result.getStatus() != ITestResult.SKIP) {
        journal.start(id);
      }
    }

    private boolean isOnlyForItsClass(ITestNGMethod method) {
      return method.isBeforeMethodConfiguration() || method.isAfterMethodConfiguration()
          || method.isBeforeClassConfiguration() || method.isAfterClassConfiguration();
    }

    @Override
    public void afterInvocation(IInvokedMethod call, ITestResult result) {
      if (call.isTestMethod()) {
        journal.end();
      } else {
        journal.leave();
      }
    }

    @Override
    public void onTestFailure(ITestResult result) {
      journal.failed(idOf(result.getMethod()), result.getThrowable());
    }

    @Override
    public void onTestSkipped(ITestResult result) {
      journal.aborted(idOf(result.getMethod()));
    }

    @Override
    public void onConfigurationFailure(ITestResult result) {
      journal.broken(idOf(result.getMethod()).root, result.getThrowable());
    }
  }
}
