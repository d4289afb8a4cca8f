package hotgrid;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.maven.project.MavenProject;

/** Reports the options with which Maven's compiler plugin has run javac. */
final class MavenCompilation {
  private MavenCompilation() {}

  /** Does nothing for another goal, or if the plugin does more than start plain javac. */
  static void describe(MavenMojo mojo, Records report) throws Exception {
    if (!mojo.is("maven-compiler-plugin", "compile") || !isPlain(mojo)) return;
    MavenProject project = mojo.project();
    List<String> record = new ArrayList<>();
    Collections.addAll(record, "compilation", project.getBuild().getOutputDirectory(),
        project.getBuild().getSourceDirectory(), "-cp",
        String.join(":", project.getCompileClasspathElements()));

    String[] valued = mojo.get("release").isEmpty() ? new String[] {"-source", "-target"}
                                                    : new String[] {"--release"};
    for (String option : valued) addValue(option, mojo.get(option.replace("-", "")), record);
    addValue("-encoding", mojo.get("encoding"), record);
    if (mojo.isOn("debug")) record.add("-g")
    ;
    if (mojo.isOn("parameters")) record.add("-parameters")
    ;
    if (mojo.isOn("enablePreview")) record.add("--enable-preview")
    ;
    if (mojo.isOn("failOnWarning")) record.add("-Werror")
    ;
    if (!mojo.isOn("showWarnings")) record.add("-nowarn")
    ;
    if (mojo.isOn("showDeprecation")) record.add("-deprecation")
    ;
    if (!mojo.get("proc").isEmpty()) record.add("-proc:" + mojo.get("proc"))
    ;
    if (!mojo.get("compilerArgument").isEmpty()) record.add(mojo.get("compilerArgument"))
    ;
    record.addAll(mojo.items("compilerArgs"))
    ;
    report.write(record.toArray(new String[0]));
  }

  private static boolean isPlain(MavenMojo mojo) throws Exception {
    for (String list : new String[] {"annotationProcessorPaths", "annotationProcessors",
             "compilerArguments", "compileSourceRoots", "jdkToolchain"}) {
      if (!mojo.items(list).isEmpty()) return false;
    }
    return mojo.get("compilerId").equals("javac") && mojo.get("executable").isEmpty()
        && !mojo.isOn("multiReleaseOutput") && !mojo.isOn("skipMain");
  }

  private static void addValue(String option, String value, List<String> record) {
    if (!value.isEmpty()) Collections.addAll(record, option, value);
  }
}
