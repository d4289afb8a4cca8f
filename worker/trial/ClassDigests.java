package hotgrid;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Digests class files and jars without their debugging information: {@code ClassDigests REQUEST
 * REPORT}. For each record "file PATH", it writes "file CODE INTERFACE", and for a class file then
 * "method CLASS NAME DESCRIPTOR CODE" for each method.
 */
public final class ClassDigests {
  private ClassDigests() {}

  public static void main(String[] args) throws Exception {
    Records report = new Records(args[1]);
    for (String path : new RecordList(args[0]).values("file")) {
      byte[] bytes = Files.readAllBytes(new File(path).toPath());
      try {
        if (path.endsWith(".jar")) {
          report.write("file", digestOfJar(path), "");
        } else {
          describeClass(new ClassReader(bytes), report);
        }
      } catch (ZipException | IllegalArgumentException | IndexOutOfBoundsException e) {
        // It is damaged, or of a later Java. Then every byte counts.
        report.write("file", digest(bytes), digest(bytes));
      }
    }
  }

  private static void describeClass(ClassReader reader, Records report) throws Exception {
    Methods methods = new Methods();
    reader.accept(methods, ClassReader.SKIP_DEBUG);
    report.write("file", digestOfCode(reader), digestOfInterface(reader));
    String className = reader.getClassName().replace('/', '.');
    for (Map.Entry<String, ClassWriter> method : methods.alone.entrySet()) {
      String[] name = method.getKey().split("\0");
      report.write("method", className, name[0], name[1], digest(method.getValue().toByteArray()));
    }
  }

  /**
   * A new writer numbers the constants in the order of their use, so unused ones leave no trace.
   */
  private static String digestOfCode(ClassReader reader) throws NoSuchAlgorithmException {
    ClassWriter writer = new ClassWriter(0);
    reader.accept(new WithoutDebugging(writer), 0);
    return digest(writer.toByteArray());
  }

  /** Of all that another source file can be compiled against. Empty if that is nothing. */
  private static String digestOfInterface(ClassReader reader) throws NoSuchAlgorithmException {
    ClassWriter writer = new ClassWriter(0);
    OnlyInterface filter = new OnlyInterface(writer);
    reader.accept(filter, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return filter.isLocal ? "" : digest(writer.toByteArray());
  }

  private static String digestOfJar(String path) throws IOException, NoSuchAlgorithmException {
    Map<String, String> digests = new TreeMap<>();
    try (ZipFile jar = new ZipFile(path)) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        // Maven's notes have the time of the build.
        if (entry.isDirectory() || name.startsWith("META-INF/maven/")) continue;
        byte[] bytes = readAll(jar.getInputStream(entry));
        digests.put(
            name, name.endsWith(".class") ? digestOfCode(new ClassReader(bytes)) : digest(bytes));
      }
    }
    return digest(digests.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static byte[] readAll(InputStream in) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int size = in.read(buffer); size > 0; size = in.read(buffer)) out.write(buffer, 0, size);
    return out.toByteArray();
  }

  private static String digest(byte[] bytes) throws NoSuchAlgorithmException {
    return new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(bytes)).toString(16);
  }

  /** Unlike ASM's own flag, it keeps the names of parameters, which a program can read. */
  private static final class WithoutDebugging extends ClassVisitor {
    WithoutDebugging(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitSource(String source, String debug) {}

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(
          Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitLineNumber(int line, Label start) {}

        @Override
        public void visitLocalVariable(
            String variable, String type, String generic, Label start, Label end, int index) {}
      };
    }
  }

  private static final class OnlyInterface extends ClassVisitor {
    private static final int HIDDEN = Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC;

    private String className;
    boolean isLocal;

    OnlyInterface(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visit(
        int version, int access, String name, String signature, String parent, String[] others) {
      className = name;
      super.visit(version, access, name, signature, parent, others);
    }

    @Override
    public void visitNestMember(String member) {}

    /** A class lists every nested class that its code mentions. Only its own entry matters. */
    @Override
    public void visitInnerClass(String name, String outer, String simpleName, int access) {
      if (!name.equals(className)) return;
      isLocal = outer == null;
      super.visitInnerClass(name, outer, simpleName, access);
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      if ((access & HIDDEN) != 0) return null;
      return super.visitField(access, name, descriptor, signature, value);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      if ((access & HIDDEN) != 0 || name.equals("<clinit>")) return null;
      return super.visitMethod(access, name, descriptor, signature, exceptions);
    }
  }

  /** Copies each method into a class of its own. */
  private static final class Methods extends ClassVisitor {
    final Map<String, ClassWriter> alone = new TreeMap<>();

    Methods() {
      super(Opcodes.ASM9);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(Opcodes.V1_8, 0, "A", null, "java/lang/Object", null);
      alone.put(name + "\0" + descriptor, writer);
      return writer.visitMethod(access, name, descriptor, signature, exceptions);
    }
  }
}
