package hotgrid;

import java.nio.charset.StandardCharsets;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds calls of the {@link Counter} to a class's code: at the start of each of the project's
 * methods, and around the static initialiser of any class. It adds no member, and loads no class.
 */
final class Instrumenter extends ClassVisitor {
  private static final String COUNTER = Type.getInternalName(Counter.class);
  private static final String INITIALISER = "<clinit>";

  private final String className;
  private final boolean isProject;
  private boolean hasFrames;

  private Instrumenter(ClassVisitor next, String className, boolean isProject) {
    super(Opcodes.ASM9, next);
    this.className = className;
    this.isProject = isProject;
  }

  static String pathOf(byte[] bytes) {
    return new ClassReader(bytes).getClassName();
  }

  /** Returns null if the class needs no change. */
  static byte[] instrument(String className, byte[] bytes, boolean isProject) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    // A mock library may define a class again from its instrumented code.
    if (!(isProject || text.contains(INITIALISER)) || text.contains(COUNTER)) return null;
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Instrumenter(writer, className, isProject), 0);
    return writer.toByteArray();
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
    if (name.equals(INITIALISER)) code = new BracketInitialiser(code);
    if (!isProject || (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) return code;
    boolean isBridge = (access & Opcodes.ACC_BRIDGE) != 0;
    return new CountEntry(code, Counter.idOf(className, name, descriptor, isBridge));
  }

  private static final class CountEntry extends MethodVisitor {
    private final int id;

    CountEntry(MethodVisitor next, int id) {
      super(Opcodes.ASM9, next);
      this.id = id;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      super.visitLdcInsn(id);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, COUNTER, "count", "(I)V", false);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, 1), locals);
    }
  }

  /** As "enterInitialiser(); try { ... } finally { leaveInitialiser(); }". */
  private final class BracketInitialiser extends MethodVisitor {
    private final Label start = new Label();

    BracketInitialiser(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      call("enterInitialiser");
      super.visitLabel(start);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN) call("leaveInitialiser");
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      Label handler = new Label();
      // Only now, so that it comes after the method's own handlers.
      super.visitTryCatchBlock(start, handler, handler, null);
      super.visitLabel(handler);
      Object[] thrown = {"java/lang/Throwable"};
      if (hasFrames) super.visitFrame(Opcodes.F_FULL, 0, null, 1, thrown);
      call("leaveInitialiser");
      super.visitInsn(Opcodes.ATHROW);
      super.visitMaxs(Math.max(stack, 1), locals);
    }

    private void call(String method) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, COUNTER, method, "()V", false);
    }
  }
}
