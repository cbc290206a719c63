import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Changes one instruction of a class in `classes`, and keeps in `mutants` up to N that `Drivers` finds broken. */
public final class Mutants implements Opcodes {
    private static int seen;

    private static byte[] mutate(byte[] original, int chosen) {
        seen = 0;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(original).accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new MethodVisitor(ASM9, super.visitMethod(access, name, type, generic, thrown)) {
                    @Override
                    public void visitJumpInsn(int opcode, Label label) {
                        boolean isOrder = opcode >= IFLT && opcode <= IFLE || opcode >= IF_ICMPLT && opcode <= IF_ICMPLE;
                        int opposite = opcode >= IFNULL ? opcode ^ 1 : (opcode + 1 ^ 1) - 1;
                        int first = opcode <= IFLE ? IFLT : IF_ICMPLT;
                        super.visitJumpInsn(opcode != GOTO && seen++ == chosen ? opposite
                                : isOrder && seen++ == chosen ? 2 * first + 3 - opcode : opcode, label);
                    }

                    @Override
                    public void visitInsn(int opcode) {
                        boolean isConstant = opcode >= ICONST_M1 && opcode < ICONST_5;
                        super.visitInsn(isConstant && seen++ == chosen ? opcode == ICONST_1 ? ICONST_0 : opcode + 1
                                : (opcode == IADD || opcode == ISUB) && seen++ == chosen ? IADD + ISUB - opcode : opcode);
                    }

                    @Override
                    public void visitIincInsn(int slot, int amount) {
                        super.visitIincInsn(slot, seen++ == chosen ? 2 * amount : amount);
                    }

                    @Override
                    public void visitFieldInsn(int opcode, String owner, String field, String descriptor) {
                        if ((opcode == PUTFIELD || opcode == PUTSTATIC) && seen++ == chosen) {
                            super.visitInsn(opcode == PUTFIELD ? POP2 : POP);
                        } else if (opcode == GETFIELD && descriptor.equals("L" + owner + ";") && seen++ == chosen) {
                            super.visitInsn(NOP);
                        } else {
                            super.visitFieldInsn(opcode, owner, field, descriptor);
                        }
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    /** A run that does not end breaks no contract. */
    @SuppressWarnings("removal")
    private static boolean isBroken(Path folder, String name) throws Exception {
        URL[] path = {folder.toUri().toURL(), Path.of("classes").toUri().toURL(), Path.of("drivers").toUri().toURL(), Path.of("threadcheck.jar").toUri().toURL()};
        Runnable driver = (Runnable) new URLClassLoader(path).loadClass("Drivers").getConstructor(String.class).newInstance(name);
        Throwable[] thrown = {null};
        Thread thread = new Thread(driver);
        thread.setUncaughtExceptionHandler((own, cause) -> thrown[0] = cause);
        thread.start();
        thread.join(500);
        if (thread.isAlive()) {
            thread.stop();
            return false;
        } else if (thrown[0] instanceof VerifyError) {
            throw new AssertionError(thrown[0]);
        }
        return thrown[0] != null && !(thrown[0] instanceof VirtualMachineError);
    }

    /** The arguments are N, and then the classes. Prints each kept mutant's folder. */
    public static void main(String[] args) throws Exception {
        for (String name : List.of(args).subList(1, args.length)) {
            if (isBroken(Path.of("classes"), name)) {
                throw new AssertionError(name + " fails its driver unchanged");
            }
            byte[] original = Files.readAllBytes(Path.of("classes", name + ".class"));
            mutate(original, -1);
            List<Integer> all = new ArrayList<>();
            while (all.size() < seen) {
                all.add(all.size());
            }
            Collections.shuffle(all, new Random(1));
            for (int at = 0, kept = 0; at < all.size() && kept < Integer.parseInt(args[0]); at++) {
                Path folder = Files.createDirectories(Path.of("mutants", name + "-" + all.get(at)));
                Files.write(folder.resolve(name + ".class"), mutate(original, all.get(at)));
                if (isBroken(folder, name)) {
                    System.out.println(folder);
                    kept++;
                }
            }
        }
    }
}
