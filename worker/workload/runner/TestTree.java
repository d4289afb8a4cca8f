package hotgrid;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Names the nodes of one discovery of the JUnit Platform. A test's name does not depend on which
 * other tests run, and no two tests have the same.
 */
final class TestTree {
  /** Where a node is in the tree. */
  static final class Position {
    static final Position TOP = new Position("", "", "", "", null);

    final String root;
    /**
     * The class as it runs. For an inherited nested class, that is not the one that declares it.
     */
    final String className;
    final String declaredClass;
    /** The names of the containers below the class, each with a separator after it. */
    final String path;
    /** The test that the node is, or is an invocation of. Null above the tests. */
    final TestId test;

    Position(String root, String className, String declaredClass, String path, TestId test) {
      this.root = root;
      this.className = className;
      this.declaredClass = declaredClass;
      this.path = path;
      this.test = test;
    }

    Position inClass(String name) {
      String asRun = !root.isEmpty() && isInnerClass(name)
          ? className + name.substring(name.lastIndexOf('$'))
          : name;
      return new Position(root.isEmpty() ? name : root, asRun, name, "", null);
    }

    Position inContainer(String name) {
      return root.isEmpty()
          ? this
          : new Position(root, className, declaredClass, path + name + " > ", null);
    }

    Position atTest(String name) {
      return new Position(root, className, declaredClass, path, new TestId(root, className, name));
    }
  }

  /** By unique id. */
  private final Map<String, Position> positions = new HashMap<>();
  /** Each is "class#method", and names several tests with different parameters. */
  private final Set<String> overloaded = new HashSet<>();
  /** The tests that are not methods. */
  private final Set<TestId> taken = new HashSet<>();

  /** The first call names all of the engine's nodes, so it must come before any is removed. */
  synchronized Position positionOf(TestDescriptor node) {
    String id = node.getUniqueId().toString();
    if (!positions.containsKey(id)) {
      TestDescriptor engine = node;
      while (engine.getParent().isPresent()) engine = engine.getParent().get();
      addWithDescendants(engine, Position.TOP);
    }
    return positions.get(id);
  }

  /** Names the node first, if its engine has only just registered it. */
  synchronized Position positionOf(TestIdentifier node) {
    Position position = positions.get(node.getUniqueId());
    if (position != null) return position;
    TestSource source = node.getSource().orElse(null);
    // Kotest gives even its containers a method, which does not exist.
    if (source instanceof MethodSource && !exists((MethodSource) source)) source = null;
    position = below(parentOf(node), source, node.isTest(), node.getDisplayName());
    positions.put(node.getUniqueId(), position);
    return position;
  }

  synchronized Position parentOf(TestIdentifier node) {
    return positions.getOrDefault(node.getParentId().orElse(""), Position.TOP);
  }

  private void addWithDescendants(TestDescriptor node, Position position) {
    positions.put(node.getUniqueId().toString(), position);
    findOverloads(node);
    for (TestDescriptor child : node.getChildren()) {
      TestSource source = child.getSource().orElse(null);
      addWithDescendants(child, below(position, source, child.isTest(), child.getDisplayName()));
    }
  }

  private void findOverloads(TestDescriptor parent) {
    Map<String, String> parameters = new HashMap<>();
    for (TestDescriptor child : parent.getChildren()) {
      TestSource source = child.getSource().orElse(null);
      if (!(source instanceof MethodSource)) continue;
      MethodSource method = (MethodSource) source;
      String types = String.valueOf(method.getMethodParameterTypes());
      String other = parameters.put(keyOf(method), types);
      if (other != null && !other.equals(types)) overloaded.add(keyOf(method));
    }
  }

  private Position below(Position parent, TestSource source, boolean isTest, String name) {
    if (parent.test != null) return parent;
    if (source instanceof MethodSource) {
      MethodSource method = (MethodSource) source;
      Position owner = parent.root.isEmpty() ? parent.inClass(method.getClassName()) : parent;
      // A feature of Spock has a name in place of its method's.
      if (!exists(method)) return withFreeName(owner, method.getMethodName());
      boolean isOverloaded = overloaded.contains(keyOf(method));
      return owner.atTest(method.getMethodName() + (isOverloaded ? parametersOf(method) : ""));
    }
    String className = source instanceof ClassSource ? ((ClassSource) source).getClassName() : "";
    boolean entersClass = !className.isEmpty() && !className.equals(parent.declaredClass);
    Position owner = entersClass ? parent.inClass(className) : parent;
    if (!isTest) return entersClass ? owner : owner.inContainer(name);
    String method = TestId.methodNamedBy(owner.declaredClass, name);
    // Only an invocation has more than its method's name. Otherwise the likeness may be chance.
    if (method != null && (!method.equals(name) || owner.path.isEmpty()))
      return owner.atTest(method);
    return withFreeName(owner, owner.path + name);
  }

  private Position withFreeName(Position owner, String name) {
    Position position = owner.atTest(name);
    for (int number = 2; !taken.add(position.test); number++) {
      position = owner.atTest(name + " #" + number);
    }
    return position;
  }

  private static boolean exists(MethodSource method) {
    return TestId.hasMethod(method.getClassName(), method.getMethodName());
  }

  private static String keyOf(MethodSource method) {
    return method.getClassName() + "#" + method.getMethodName();
  }

  /** As in "(int, java.lang.String)". */
  private static String parametersOf(MethodSource method) {
    String types = method.getMethodParameterTypes();
    return "(" + (types == null ? "" : types) + ")";
  }

  private static boolean isInnerClass(String name) {
    try {
      Class<?> type = name.indexOf('$') < 0 ? null : Framework.load(name);
      return type != null && type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
