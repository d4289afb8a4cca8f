package hotgrid;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Runs javac many times in one JVM: {@code JavacBatch REQUEST REPORT}. For each record "javac
 * ARGUMENT...", it writes "exit STATUS OUTPUT".
 */
public final class JavacBatch {
  private JavacBatch() {}

  public static void main(String[] args) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    Records report = new Records(args[1]);
    for (List<String> arguments : new RecordList(args[0]).records("javac")) {
      ByteArrayOutputStream output = new ByteArrayOutputStream();
      int status = javac.run(null, output, output, arguments.toArray(new String[0]));
      report.write("exit", Integer.toString(status), output.toString());
    }
    // An annotation processor may have left a thread.
    System.exit(0);
  }
}
