package hotgrid;

import java.io.File;
import java.io.FileInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** A plugin's goal that Maven is about to run, whose parameters can still be changed. */
final class MavenMojo {
  private final ExecutionEvent event;
  private final MojoExecution execution;

  MavenMojo(ExecutionEvent event) {
    this.event = event;
    execution = event.getMojoExecution();
  }

  MavenProject project() {
    return event.getProject();
  }

  String plugin() {
    return execution.getArtifactId();
  }

  /** Failsafe is Surefire for a later phase, with the same parameters. */
  boolean runsTests() {
    return is("maven-surefire-plugin", "test") || is("maven-failsafe-plugin", "integration-test");
  }

  boolean is(String plugin, String goal) {
    return plugin().equals(plugin) && execution.getGoal().equals(goal);
  }

  String name() {
    return project().getGroupId() + ":" + project().getArtifactId() + "@"
        + (plugin().equals("maven-failsafe-plugin") ? "failsafe:" : "")
        + execution.getExecutionId();
  }

  /** The value that the plugin would see, or "". */
  String get(String parameter) throws Exception {
    return valueOf(execution.getConfiguration().getChild(parameter));
  }

  /** Those that Surefire would set in its fork. A later source overrides an earlier one. */
  Properties systemProperties() throws Exception {
    Properties all = new Properties();
    for (Xpp3Dom entry : childrenOf("systemProperties")) {
      if (entry.getChild("name") == null) {
        all.put(entry.getName(), valueOf(entry));
      } else {
        all.put(valueOf(entry.getChild("name")), valueOf(entry.getChild("value")));
      }
    }
    File file = project().getBasedir().toPath().resolve(get("systemPropertiesFile")).toFile();
    if (file.isFile()) {
      try (InputStream in = new FileInputStream(file)) {
        all.load(in);
      }
    }
    for (Xpp3Dom entry : childrenOf("systemPropertyVariables")) {
      all.put(entry.getName(), valueOf(entry));
    }
    all.putAll(event.getSession().getUserProperties());
    return all;
  }

  /** The values of a parameter that is a list. */
  List<String> items(String parameter) throws Exception {
    List<String> items = new ArrayList<>();
    for (Xpp3Dom item : childrenOf(parameter)) items.add(valueOf(item));
    return items;
  }

  private Xpp3Dom[] childrenOf(String parameter) {
    Xpp3Dom list = execution.getConfiguration().getChild(parameter);
    return list == null ? new Xpp3Dom[0] : list.getChildren();
  }

  private String valueOf(Xpp3Dom element) throws Exception {
    if (element == null) return "";
    PluginParameterExpressionEvaluator evaluator =
        new PluginParameterExpressionEvaluator(event.getSession(), execution);
    Object value = evaluator.evaluate(element.getValue());
    if (value == null) value = evaluator.evaluate(element.getAttribute("default-value"));
    return value == null ? "" : value.toString().trim();
  }

  boolean isOn(String parameter) throws Exception {
    return Boolean.parseBoolean(get(parameter));
  }

  /** Does nothing if this version of the plugin has no such parameter. */
  void set(String parameter, String value) {
    replace(parameter, element(parameter, value));
  }

  void remove(String parameter) {
    replace(parameter, null);
  }

  /** Adds to a list. An empty list stands for its default item, so that is then added too. */
  void append(String parameter, String item, String defaultItem) {
    Xpp3Dom list = execution.getConfiguration().getChild(parameter);
    if (list == null || list.getChildCount() == 0) {
      list = new Xpp3Dom(parameter);
      list.addChild(element("item", defaultItem));
    }
    list.addChild(element("item", item));
    replace(parameter, list);
  }

  /** The element whose text is an entry of the parameter "properties", or null. */
  Xpp3Dom property(String name) {
    Xpp3Dom properties = execution.getConfiguration().getChild("properties");
    if (properties == null) return null;
    for (Xpp3Dom entry : properties.getChildren("property")) {
      Xpp3Dom key = entry.getChild("name");
      if (key != null && name.equals(key.getValue())) return entry.getChild("value");
    }
    return properties.getChild(name);
  }

  private static Xpp3Dom element(String name, String value) {
    Xpp3Dom element = new Xpp3Dom(name);
    element.setValue(value);
    return element;
  }

  private void replace(String parameter, Xpp3Dom replacement) {
    if (!execution.getMojoDescriptor().getParameterMap().containsKey(parameter)) return;
    Xpp3Dom configuration = new Xpp3Dom("configuration");
    for (Xpp3Dom child : execution.getConfiguration().getChildren()) {
      if (!child.getName().equals(parameter)) configuration.addChild(child);
    }
    if (replacement != null) configuration.addChild(replacement);
    execution.setConfiguration(configuration);
  }
}
