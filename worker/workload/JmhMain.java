package hotgrid;

import java.util.Arrays;
import java.util.jar.JarFile;

/** Does what {@code java -jar} does, but with a longer class path: {@code JmhMain JAR ARGS}. */
public final class JmhMain {
  public static void main(String[] args) throws Exception {
    String name;
    try (JarFile jar = new JarFile(args[0])) {
      name = jar.getManifest().getMainAttributes().getValue("Main-Class");
    }
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(name).getMethod("main", String[].class).invoke(null, rest);
  }
}
