package hotgrid;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ProjectDependencyGraph;
import org.apache.maven.model.Resource;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * hotgrid's extension for Maven. It changes the settings of Surefire, Failsafe and JaCoCo just
 * before they run. Unlike a property, that also overrides a literal value in the pom, and the pom
 * is not edited. It reads a request and writes a report: see tool_support.h.
 */
public final class MavenSpy extends AbstractEventSpy {
  private static final String NOT_PARALLEL = "junit.jupiter.execution.parallel.enabled=false";

  private final Set<String> suites = new HashSet<>();
  private RecordList request;
  private String goal;
  private Path folder;
  private Records report;

  @Override
  public void init(Context context) throws IOException {
    request = new RecordList(System.getenv("HOTGRID_BUILD_REQUEST"));
    goal = request.values("goal").get(0);
    folder = Paths.get(request.values("folder").get(0));
    report = new Records(folder.resolve(goal.equals("run") ? "journal" : "report").toString());
  }

  @Override
  public synchronized void onEvent(Object any) throws Exception {
    if (!(any instanceof ExecutionEvent)) return;
    ExecutionEvent event = (ExecutionEvent) any;
    if (event.getType() == ExecutionEvent.Type.SessionStarted && !goal.equals("run")) {
      report.write("started");
    } else if (event.getType() == ExecutionEvent.Type.MojoStarted) {
      beforeMojo(new MavenMojo(event));
    } else if (event.getType() == ExecutionEvent.Type.MojoSucceeded) {
      MavenMojo mojo = new MavenMojo(event);
      if (isRequestedSuite(mojo)) report.write("done");
      if (goal.equals("capture")) MavenCompilation.describe(mojo, report);
    } else if (event.getType() == ExecutionEvent.Type.ProjectSucceeded && !goal.equals("run")) {
      MavenProject project = event.getProject();
      report.write("classes", project.getBuild().getOutputDirectory());
      for (String library : project.getCompileClasspathElements()) report.write("library", library);
      report.write("test-classes", project.getBuild().getTestOutputDirectory());
      for (String root : project.getTestCompileSourceRoots()) report.write("test-sources", root);
      for (Resource root : project.getTestResources()) {
        report.write("test-sources", root.getDirectory());
      }
    } else if (event.getType() == ExecutionEvent.Type.ProjectFailed && !goal.equals("run")) {
      if (dependsOnModules(event)) report.write("failed-after-modules");
    }
  }

  private static boolean dependsOnModules(ExecutionEvent event) {
    ProjectDependencyGraph graph = event.getSession().getProjectDependencyGraph();
    for (MavenProject module : graph.getUpstreamProjects(event.getProject(), true)) {
      if (!module.getPackaging().equals("pom")) return true;
    }
    return false;
  }

  private boolean isRequestedSuite(MavenMojo mojo) {
    return mojo.runsTests() && request.values("suite").contains(mojo.name());
  }

  private void beforeMojo(MavenMojo mojo) throws Exception {
    if (mojo.plugin().equals("jacoco-maven-plugin")) {
      if (goal.equals("capture") || goal.equals("find-suites")) {
        if (!mojo.isOn("skip")) report.write("jacoco");
      }
      mojo.set("skip", "true");
    } else if (mojo.is("maven-failsafe-plugin", "verify")) {
      mojo.set("skip", "true");
    } else if (mojo.runsTests()) {
      // The goals on a command line may reach one execution twice.
      if (!suites.add(mojo.name()) || !prepareSurefire(mojo)) mojo.set("skipExec", "true");
    }
  }

  /** Whether Surefire is to start a JVM. */
  private boolean prepareSurefire(MavenMojo mojo) throws Exception {
    if (goal.equals("package") || mojo.isOn("skip") || mojo.isOn("skipTests")
        || mojo.isOn("skipExec") || mojo.isOn("skipITs")
        || !MavenModuleSelector.isSelected(mojo.project(), request)) {
      return false;
    }
    if (goal.equals("run")) {
      if (isRequestedSuite(mojo)) prepareRun(mojo);
      return isRequestedSuite(mojo);
    }
    MavenProject project = mojo.project();
    if (goal.equals("find-suites")
        && !new File(project.getBuild().getTestOutputDirectory()).exists()) {
      return false;
    }
    report.write("suite", mojo.name(), project.getBasedir().getPath());
    describeForks(mojo);
    if (goal.equals("find-suites")) {
      for (String entry : project.getTestClasspathElements()) report.write("class-path", entry);
      return false;
    }
    Path capture = Files.createTempDirectory(folder, "capture");
    Path java = Files.createDirectories(capture.resolve("bin")).resolve("java");
    Files.copy(folder.resolve("surefire-java.sh"), java, StandardCopyOption.COPY_ATTRIBUTES);
    Files.copy(folder.resolve("release"), capture.resolve("release"));
    report.write("capture", capture.toString());
    useOneFork(mojo, java.toString());
    return true;
  }

  private void describeForks(MavenMojo mojo) throws Exception {
    String forkMode = mojo.get("forkMode");
    if (!forks(mojo)) {
      report.write("warning",
          "the build runs its tests in Maven's own JVM; here they get a new one, without Maven's "
              + "JVM options");
    } else if (forksForEachClass(mojo)) {
      report.write("classes-per-jvm", "1");
    }
    boolean severalForks = !mojo.get("forkCount").matches("|0|1") || forkMode.equals("perthread");
    if (severalForks || !mojo.get("parallel").matches("|none|false")) report.write("parallel");
  }

  private static boolean forks(MavenMojo mojo) throws Exception {
    return !mojo.get("forkCount").equals("0") && !mojo.get("forkMode").matches("never|none");
  }

  private static boolean forksForEachClass(MavenMojo mojo) throws Exception {
    return forks(mojo)
        && (mojo.get("reuseForks").equals("false")
            || mojo.get("forkMode").matches("always|pertest"));
  }

  private void useOneFork(MavenMojo mojo, String java) throws Exception {
    // Without a fork, Surefire ignores it.
    if (!forks(mojo)) mojo.remove("argLine");
    mojo.set("jvm", java);
    mojo.set("forkMode", "once");
    mojo.set("forkCount", "1");
    mojo.set("reuseForks", "true");
    mojo.remove("parallel");
    mojo.set("testFailureIgnore", "true");
    mojo.set("failIfNoTests", "false");
    mojo.set("failIfNoSpecifiedTests", "false");
  }

  private void prepareRun(MavenMojo mojo) throws Exception {
    boolean forEachClass = forksForEachClass(mojo) && !request.values("may-fork").isEmpty();
    useOneFork(mojo, request.values("java").get(0));
    if (forEachClass) {
      mojo.set("forkMode", "always");
      mojo.set("reuseForks", "false");
    }
    List<String> options = request.values("option");
    options.add(0, mojo.get("argLine"));
    options.add("-D" + NOT_PARALLEL);
    mojo.set("argLine", String.join(" ", options));
    for (String file : request.values("properties")) {
      Records early = new Records(file);
      for (Map.Entry<Object, Object> property : mojo.systemProperties().entrySet()) {
        early.write("property", property.getKey().toString(), property.getValue().toString());
      }
    }
    // These override a system property, and among them the last one wins.
    Xpp3Dom parameters = mojo.property("configurationParameters");
    if (parameters != null) parameters.setValue(parameters.getValue() + "\n" + NOT_PARALLEL);
    mojo.set("rerunFailingTestsCount", "0");
    mojo.set("skipAfterFailureCount", "0");
    // The worker reads the reports, and the lines that announce each class.
    mojo.set("reportsDirectory", folder.toString());
    mojo.set("disableXmlReport", "false");
    mojo.set("printSummary", "true");
    mojo.remove("statelessTestsetReporter");
    mojo.remove("statelessTestsetInfoReporter");

    List<String> patterns = new ArrayList<>();
    for (List<String> test : request.records("test")) {
      // A pattern cannot hold its own separators, and "?" matches any character.
      String method = test.get(2).replaceAll("[,+#!]", "?");
      patterns.add(test.get(1) + (method.isEmpty() ? "" : "#" + method + "+" + method + "[*"));
    }
    if (!patterns.isEmpty()) mojo.set("test", String.join(",", patterns));
    for (String className : request.values("avoid")) {
      mojo.append("excludes", className.replace('.', '/') + ".java", "**/*$*");
    }
    report.write("enter", "");
  }
}
