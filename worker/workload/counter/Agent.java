package hotgrid;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts the calls of a project's methods. Its option is a folder, in which the file "request"
 * names the project's classes or packages. It writes a file of its own into "calls" there.
 * call_log.h lists the records.
 */
public final class Agent implements ClassFileTransformer, Runnable {
  private static final int LAST_SHUTDOWN_SLOT = 9;
  private static boolean isStarted;

  private final Set<String> classes;
  private final List<String> packages;

  private Agent(RecordList request) {
    classes = new HashSet<>(request.values("class"));
    packages = request.values("package");
  }

  public static void premain(String folder, Instrumentation jvm) throws Exception {
    // A JVM may get the option twice, from its environment and from its parent.
    if (isStarted) return;
    isStarted = true;
    Agent agent = new Agent(new RecordList(folder + "/request"));
    String pid = new File("/proc/self").getCanonicalFile().getName();
    Counter.start(new Records(folder + "/calls/" + pid + "-" + System.nanoTime()));
    for (Class<?> loaded : jvm.getAllLoadedClasses()) {
      if (loaded.getClassLoader() != null && agent.isProject(loaded.getName())) {
        Counter.fail("another agent loaded " + loaded.getName() + " before counting began");
      }
    }
    runAfterShutdownHooks(agent, jvm);
    jvm.addTransformer(agent);
  }

  /** The program's own hooks may call its methods, and hooks run in no order. */
  private static void runAfterShutdownHooks(Runnable action, Instrumentation jvm) throws Exception {
    for (Method redefine : Instrumentation.class.getMethods()) {
      if (!redefine.getName().equals("redefineModule")) continue;
      Method moduleOf = Class.class.getMethod("getModule");
      Set<?> none = Collections.emptySet();
      Map<?, ?> nothing = Collections.emptyMap();
      Map<?, ?> opens = Collections.singletonMap(
          "java.lang", Collections.singleton(moduleOf.invoke(Agent.class)));
      redefine.invoke(jvm, moduleOf.invoke(Object.class), none, nothing, opens, none, nothing);
    }
    Method add = Class.forName("java.lang.Shutdown")
                     .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
    add.setAccessible(true);
    add.invoke(null, LAST_SHUTDOWN_SLOT, false, action);
  }

  @Override
  public void run() {
    Counter.finish();
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String path, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    // The counter itself calls the boot loader's classes.
    if (loader == null) return null;
    String name = path;
    boolean isProject = false;
    try {
      name = (path != null ? path : Instrumenter.pathOf(bytes)).replace('/', '.');
      isProject = isProject(name);
      return Instrumenter.instrument(name, bytes, isProject);
    } catch (Throwable e) {
      // The JVM would ignore this, and load the class as it is.
      if (isProject) Counter.fail("the class " + name + " cannot be instrumented: " + e);
      return null;
    }
  }

  private boolean isProject(String name) {
    for (String prefix : packages) {
      if (name.equals(prefix) || name.startsWith(prefix + ".") || name.startsWith(prefix + "$")) {
        return true;
      }
    }
    return classes.contains(name);
  }
}
