package hotgrid;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5 and 6, and any other engine of the JUnit Platform whose tests belong to classes. */
final class JunitPlatform extends Framework {
  private static final String PARALLEL = "junit.jupiter.execution.parallel.enabled";
  /** The names and values that keep the engines which we know from running tests in parallel. */
  private static final String[][] ONE_AT_A_TIME = {{PARALLEL, "false"},
      {"junit.vintage.execution.parallel.enabled", "false"},
      {"cucumber.execution.parallel.enabled", "false"}, {"testng.threadCount", "1"},
      {"testng.dataProviderThreadCount", "1"}};

  private final Launcher launcher = LauncherFactory.create();
  private LauncherDiscoveryRequestBuilder toRun;

  @Override
  void list() throws Exception {
    String parallel = request().build().getConfigurationParameters().get(PARALLEL).orElse("");
    if (Boolean.parseBoolean(parallel.trim())) journal.parallel();
    super.list();
  }

  @Override
  void list(Class<?> candidate) {
    ListingFilter filter = new ListingFilter();
    TestPlan found = launcher.discover(
        request().selectors(DiscoverySelectors.selectClass(candidate)).filters(filter).build());
    // An engine may promise tests without so much as a node for their class.
    if (!filter.sawClass && found.containsTests()) journal.unlisted(candidate.getName());
  }

  /** All roots go into one request, so that what an extension sets up for all is set up once. */
  @Override
  void run() throws Exception {
    toRun = request();
    super.run();
    for (String[] setting : ONE_AT_A_TIME) toRun.configurationParameter(setting[0], setting[1]);
    System.setProperty("kotest.framework.parallelism", "1");
    TestTree tree = new TestTree();
    launcher.execute(toRun.filters(new Chooser(tree)).build(), new Listener(tree));
  }

  @Override
  void run(Class<?> root) {
    toRun.selectors(DiscoverySelectors.selectClass(root));
  }

  private LauncherDiscoveryRequestBuilder request() {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (List<String> parameter : plan.records("parameter")) {
      request.configurationParameter(parameter.get(0), parameter.get(1));
    }
    List<String> included = plan.values("include-engine");
    if (!included.isEmpty()) request.filters(EngineFilter.includeEngines(included));
    List<String> excluded = plan.values("exclude-engine");
    if (!excluded.isEmpty()) request.filters(EngineFilter.excludeEngines(excluded));
    return request;
  }

  /** A filter, since it sees the methods of a parameterised class, which a TestPlan leaves out. */
  private final class ListingFilter implements PostDiscoveryFilter {
    private final List<PostDiscoveryFilter> tags = new ArrayList<>();
    private final TestTree tree = new TestTree();
    boolean sawClass;

    ListingFilter() {
      List<String> included = plan.values("include-group");
      if (!included.isEmpty()) tags.add(TagFilter.includeTags(included));
      List<String> excluded = plan.values("exclude-group");
      if (!excluded.isEmpty()) tags.add(TagFilter.excludeTags(excluded));
    }

    @Override
    public FilterResult apply(TestDescriptor node) {
      TestTree.Position position = tree.positionOf(node);
      sawClass |= !position.root.isEmpty();
      boolean selected = node.getChildren().isEmpty();
      for (PostDiscoveryFilter filter : tags) selected &= filter.apply(node).included();
      if (selected && position.test != null) {
        report(position, node);
      } else if (selected && !position.root.isEmpty() && node.mayRegisterTests()) {
        journal.unlisted(position.root);
      }
      return FilterResult.included(null);
    }

    private void report(TestTree.Position position, TestDescriptor node) {
      TestId test = position.test;
      journal.found(test,
          !node.isTest() || node.getLegacyReportingName().endsWith("]")
              || node.getUniqueId().toString().contains("class-template:"));
      int parameters = test.method.endsWith(")") ? test.method.lastIndexOf('(') : -1;
      String method = parameters > 0 ? test.method.substring(0, parameters) : test.method;
      if (!position.declaredClass.equals(test.className) || !method.equals(test.method)) {
        journal.alias(test, position.declaredClass + "." + method);
      }
    }
  }

  private final class Chooser implements PostDiscoveryFilter {
    private final TestTree tree;

    Chooser(TestTree tree) {
      this.tree = tree;
    }

    @Override
    public FilterResult apply(TestDescriptor node) {
      TestTree.Position position = tree.positionOf(node);
      return FilterResult.includedIf(position.test == null ? plan.roots.contains(position.root)
                                                           : plan.tests.contains(position.test));
    }
  }

  private final class Listener implements TestExecutionListener {
    private final TestTree tree;
    /**
     * The running test holds it, under an engine that uses the Platform's parallel executor and has
     * no parameter to turn that off, as Spock. The executor calls us on the test's own thread.
     */
    private final ReentrantLock turn = new ReentrantLock();
    private TestPlan nodes;

    Listener(TestTree tree) {
      this.tree = tree;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
      nodes = started;
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
      tree.positionOf(node);
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
      TestId test = tree.positionOf(node).test;
      if (test != null) journal.skipped(test, "disabled");
      for (TestIdentifier child : nodes.getChildren(node)) executionSkipped(child, reason);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
      TestTree.Position position = tree.positionOf(node);
      if (position.test == null) {
        if (!position.root.isEmpty()) journal.enter(position.root);
      } else if (isParallel()) {
        startInTurn(position.test, node);
      } else {
        journal.start(position.test);
      }
    }

    /** A container gives its turn up at once, since its invocations may run on other threads. */
    private void startInTurn(TestId test, TestIdentifier node) {
      turn.lock();
      journal.parallel();
      journal.start(test);
      if (node.isContainer()) endTurn();
    }

    private void endTurn() {
      journal.end();
      turn.unlock();
    }

    private boolean isParallel() {
      return Thread.currentThread() instanceof ForkJoinWorkerThread;
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
      TestTree.Position position = tree.positionOf(node);
      Throwable cause = result.getThrowable().orElse(null);
      if (position.test == null) {
        if (cause != null) journal.broken(position.root, cause);
        if (tree.parentOf(node).root.isEmpty()) journal.leave();
        return;
      }
      boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
      if (failed) journal.failed(position.test, cause);
      if (result.getStatus() == TestExecutionResult.Status.ABORTED) journal.aborted(position.test);
      if (!isParallel()) {
        journal.end();
      } else if (!node.isContainer()) {
        endTurn();
      }
    }
  }
}
