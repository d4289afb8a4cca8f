package hotgrid;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Narrows a build to the modules in the request's "subdir" and those that they need. Maven's own
 * --projects would leave out the modules below that folder.
 */
public final class MavenModuleSelector extends AbstractMavenLifecycleParticipant {
  /** Whether the module is in the request's "subdir", or the request has none. */
  static boolean isSelected(MavenProject module, RecordList request) throws IOException {
    List<String> subdir = request.values("subdir");
    return subdir.isEmpty() || module.getBasedir().toPath().toRealPath().startsWith(subdir.get(0));
  }

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    try {
      RecordList request = new RecordList(System.getenv("HOTGRID_BUILD_REQUEST"));
      if (!request.values("subdir").isEmpty())
        session.setProjects(modulesToBuild(session, request));
    } catch (IOException e) {
      throw new MavenExecutionException("cannot choose the modules of `subdir`", e);
    }
  }

  private static List<MavenProject> modulesToBuild(MavenSession session, RecordList request)
      throws IOException {
    Set<MavenProject> selected = new HashSet<>();
    Set<MavenProject> upstream = new HashSet<>();
    for (MavenProject module : session.getProjects()) {
      if (!isSelected(module, request)) continue;
      selected.add(module);
      upstream.addAll(session.getProjectDependencyGraph().getUpstreamProjects(module, true));
    }
    if (selected.isEmpty()) throw new IOException("the build has no module there");
    upstream.removeAll(selected);
    // A parent alone need not be built.
    if (upstream.stream().anyMatch(module -> !module.getPackaging().equals("pom"))) {
      selected.addAll(upstream);
    }
    List<MavenProject> inOrder = new ArrayList<>(session.getProjects());
    inOrder.retainAll(selected);
    return inOrder;
  }
}
