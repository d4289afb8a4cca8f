package hotgrid;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One test method with all its invocations. See TestId in test_id.h. */
final class TestId {
  private static final Map<String, Set<String>> METHODS_BY_CLASS = new HashMap<>();

  final String root;
  final String className;
  final String method;

  TestId(String root, String className, String method) {
    this.root = root;
    this.className = className;
    this.method = method;
  }

  /** The test of one invocation, whose name may go on with arguments, as in "adds[1, 2]". */
  static TestId ofInvocation(String root, String className, String name) {
    if (name.indexOf('[') < 0 && name.indexOf('(') < 0) return new TestId(root, className, name);
    String method = methodNamedBy(className, name);
    if (method == null) {
      int index = name.endsWith("]") ? name.indexOf('[', 1) : -1;
      method = index < 0 ? name : name.substring(0, index).trim();
    }
    return new TestId(root, className, method);
  }

  /**
   * The class's method that an invocation of this name calls, or null. Only the class can tell,
   * since a method of Kotlin may have brackets in its own name.
   */
  static String methodNamedBy(String className, String name) {
    for (int end = name.length(); end > 0; end--) {
      if (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') continue;
      String method = name.substring(0, end).trim();
      if (hasMethod(className, method)) return method;
    }
    return null;
  }

  static synchronized boolean hasMethod(String className, String method) {
    Set<String> names = METHODS_BY_CLASS.get(className);
    if (names == null) {
      names = new HashSet<>();
      METHODS_BY_CLASS.put(className, names);
      try {
        addMethods(Framework.load(className), names);
      } catch (ClassNotFoundException | LinkageError e) {
        // A runner may give its tests a class name of its own.
      }
    }
    return names.contains(method);
  }

  private static void addMethods(Class<?> type, Set<String> names) {
    if (type == null || type == Object.class) return;
    for (Method method : type.getDeclaredMethods()) names.add(method.getName());
    addMethods(type.getSuperclass(), names);
    for (Class<?> contract : type.getInterfaces()) addMethods(contract, names);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof TestId)) return false;
    TestId that = (TestId) other;
    return method.equals(that.method) && className.equals(that.className) && root.equals(that.root);
  }

  @Override
  public int hashCode() {
    return className.hashCode() * 31 + method.hashCode();
  }
}
