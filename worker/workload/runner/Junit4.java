package hotgrid;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.internal.runners.JUnit38ClassRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.Filterable;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.AllTests;
import org.junit.runners.Suite;

/** JUnit 4.4 and later, with the JUnit 3 tests that it runs. */
final class Junit4 extends Framework {
  private final Set<Class<?>> listed = new HashSet<>();
  private final RunNotifier notifier = new RunNotifier();
  private String root;

  @Override
  void list(Class<?> candidate) {
    if (isRunByItsOuterClass(candidate)) return;
    if (isPlainSuite(candidate) || (!isAbstract(candidate) && hasTests(candidate))) {
      listRoot(candidate);
    }
  }

  private boolean isRunByItsOuterClass(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    RunWith runWith = outer == null ? null : outer.getAnnotation(RunWith.class);
    // By name, since the class has moved between versions.
    return runWith != null && runWith.value().getSimpleName().equals("Enclosed")
        && plan.candidates.contains(outer.getName());
  }

  private void listRoot(Class<?> type) {
    if (!listed.add(type)) return;
    if (isPlainSuite(type)) {
      for (Class<?> member : type.getAnnotation(Suite.SuiteClasses.class).value()) listRoot(member);
      return;
    }
    root = type.getName();
    journal.enter(root);
    listLeaves(Request.aClass(type).getRunner().getDescription(), new Categories(plan));
  }

  private void listLeaves(Description node, Categories categories) {
    for (Description child : node.getChildren()) listLeaves(child, categories);
    if (node.isSuite()) return;
    TestId test = idOf(node);
    boolean emptySuite = test.method.isEmpty() && node.getAnnotation(Ignore.class) == null
        && !isIgnored(test.className);
    if (emptySuite || !categories.select(test.className, node.getAnnotations())) return;
    boolean plainName = node.getDisplayName().startsWith(test.method + "(" + test.className);
    journal.found(test, !test.method.isEmpty() && !plainName);
  }

  /** A suite that only names classes. Each can be a root, so that one test loads no others. */
  private static boolean isPlainSuite(Class<?> type) {
    RunWith runWith = type.getAnnotation(RunWith.class);
    return runWith != null
        && runWith.value() == Suite.class && type.isAnnotationPresent(Suite.SuiteClasses.class)
        && type.getAnnotations().length == 2
        && type.getSuperclass() == Object.class && type.getFields().length == 0
        && type.getMethods().length
        == Object.class.getMethods().length + (Junit3.suiteMethod(type) == null ? 0 : 1);
  }

  private boolean hasTests(Class<?> candidate) {
    boolean bySuiteMethod = !plan.values("ignore").contains("suite-methods");
    if (candidate.isAnnotationPresent(RunWith.class)
        || junit.framework.Test.class.isAssignableFrom(candidate)
        || (bySuiteMethod && Junit3.suiteMethod(candidate) != null)) {
      return true;
    }
    for (Class<?> type = candidate; type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.isAnnotationPresent(Test.class)) return true;
      }
    }
    return false;
  }

  private static boolean isIgnored(String className) {
    try {
      return load(className).isAnnotationPresent(Ignore.class);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  @Override
  void run() throws Exception {
    Result result = new Result();
    notifier.addListener(new Listener());
    for (String listener : plan.values("listener")) {
      notifier.addListener((RunListener) create(listener));
    }
    notifier.addListener(result.createListener());
    notifier.fireTestRunStarted(Description.createSuiteDescription("tests"));
    super.run();
    notifier.fireTestRunFinished(result);
  }

  @Override
  void run(Class<?> type) throws Exception {
    root = type.getName();
    Chooser chooser = new Chooser();
    // JUnit's own filter stops at the first level of a suite().
    if (runsItsSuiteMethod(type)) {
      junit.framework.Test chosen = Junit3.prune(Junit3.suiteOf(type), chooser);
      if (chosen != null) new JUnit38ClassRunner(chosen).run(notifier);
      return;
    }
    Runner runner = Request.aClass(type).getRunner();
    if (!(runner instanceof Filterable) || chooser.narrow((Filterable) runner)) {
      runner.run(notifier);
    }
  }

  /** Asking JUnit for the class's runner would call suite() one more time than the build does. */
  private static boolean runsItsSuiteMethod(Class<?> type) {
    RunWith runWith = type.getAnnotation(RunWith.class);
    return (runWith == null || runWith.value() == AllTests.class)
        && !type.isAnnotationPresent(Ignore.class) && Junit3.suiteMethod(type) != null;
  }

  /** Reads "method(class)" or "class", since JUnit has no accessors for the parts before 4.6. */
  private TestId idOf(Description leaf) {
    String name = leaf.getDisplayName();
    int open = name.lastIndexOf('(');
    if (open < 0 || !name.endsWith(")")) return new TestId(root, name, "");
    return TestId.ofInvocation(
        root, name.substring(open + 1, name.length() - 1), name.substring(0, open));
  }

  private final class Chooser extends Filter implements Junit3.Chooser {
    /** Whether any test is left. */
    boolean narrow(Filterable tests) {
      try {
        tests.filter(this);
        return true;
      } catch (NoTestsRemainException e) {
        return false;
      }
    }

    @Override
    public boolean keeps(junit.framework.Test leaf) {
      return leaf instanceof Filterable ? narrow((Filterable) leaf)
                                        : shouldRun(new JUnit38ClassRunner(leaf).getDescription());
    }

    @Override
    public boolean shouldRun(Description node) {
      for (Description child : node.getChildren()) {
        if (shouldRun(child)) return true;
      }
      return node.isTest() && plan.tests.contains(idOf(node));
    }

    @Override
    public String describe() {
      return "the tests that hotgrid runs";
    }
  }

  private final class Listener extends RunListener {
    @Override
    public void testStarted(Description test) {
      journal.start(idOf(test));
    }

    @Override
    public void testFinished(Description test) {
      journal.end();
    }

    @Override
    public void testIgnored(Description test) {
      journal.skipped(idOf(test), "disabled");
    }

    @Override
    public void testFailure(Failure failure) {
      if (journal.isRunning()) {
        journal.failed(idOf(failure.getDescription()), failure.getException());
      } else {
        journal.broken(root, failure.getException());
      }
    }

    // Overrides nothing in JUnit 4.4.
    public void testAssumptionFailure(Failure failure) {
      if (journal.isRunning()) {
        journal.aborted(idOf(failure.getDescription()));
      } else {
        journal.broken(root, failure.getException());
      }
    }
  }
}
