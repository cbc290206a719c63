package threadcheck.runtime;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;

/**
 * A frame of the current thread, with the class and the descriptor that a stack trace lacks. Before Java 10 it
 * has to look those up, and from then on it is a {@link WalkedFrame}.
 */
class LiveFrame {
    private static final boolean CAN_WALK = hasStackWalker();
    private static final String MAIN_JAR = mainJar();
    private static final ClassValue<String> LOCATIONS = new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            return source == null || source.getLocation() == null ? "" : source.getLocation().toString();
        }
    };

    private final StackTraceElement element;

    LiveFrame(StackTraceElement element) {
        this.element = element;
    }

    /** That of Java 9 does not give descriptors, and a security manager may refuse it. */
    private static boolean hasStackWalker() {
        try {
            Class.forName("java.lang.StackWalker$StackFrame").getMethod("getDescriptor");
            Class.forName(WalkedFrame.class.getName());
            return true;
        } catch (ReflectiveOperationException | ExceptionInInitializerError missingOrRefused) {
            return false;
        }
    }

    /** Gives the frames to {@code reader}, the innermost first. It need not read them all. */
    static <T> T walk(Function<Iterator<LiveFrame>, T> reader) {
        return CAN_WALK
                ? WalkedFrame.read(reader)
                : reader.apply(Arrays.stream(new Throwable().getStackTrace()).map(LiveFrame::new).iterator());
    }

    StackTraceElement element() {
        return element;
    }

    String className() {
        return element.getClassName();
    }

    /** A value that is equal only for frames at the same instruction, or before Java 10 on the same line. */
    Object instruction() {
        return element;
    }

    /** The same among the frames of one method. It is quicker to find. */
    Object offset() {
        return element.getLineNumber();
    }

    /** Such as {@code app.Panel.refresh(I)V}, or only the name if the overload cannot be told. */
    String method() {
        return className() + "." + element().getMethodName() + descriptor() + surroundings();
    }

    /** It is "" if the overload cannot be told. */
    String descriptor() {
        return Overloads.descriptorOf(type(), element());
    }

    /** An anonymous class has only a number, which any edit may change. So it is known by the method that has it. */
    private String surroundings() {
        try {
            Class<?> type = type();
            if (type == null || !type.isAnonymousClass()) {
                return "";
            }
            Method enclosing = type.getEnclosingMethod();
            return enclosing == null ? "" : " in " + enclosing.getName();
        } catch (LinkageError | InternalError unresolved) {
            return "";
        }
    }

    /** The URL of the folder or jar that the class came from, or "". */
    String location() {
        Class<?> type = type();
        return type == null ? "" : LOCATIONS.get(type);
    }

    /** Whether it belongs to the JDK, a test framework or a proxy, and so says nothing about the program. */
    boolean isPlumbing() {
        if (Frames.isInJdkPackage(className())) {
            String location = location();
            return location.isEmpty() || location.startsWith("jrt:") || location.contains("/lib/ext/");
        }
        return Frames.isTestFramework(className())
                || Frames.isProxy(className())
                || className().startsWith("org.springframework.boot.loader.");
    }

    /**
     * Whether it is the same program's code as {@code other}: from a folder, from the same jar or the
     * main jar, or from a package with the same first two parts.
     */
    boolean belongsWith(LiveFrame other) {
        String location = location();
        return location.isEmpty()
                || location.startsWith("file:") && location.endsWith("/")
                || location.equals(other.location())
                || location.equals(MAIN_JAR)
                || root(className()).equals(root(other.className()));
    }

    private static String root(String type) {
        int second = type.indexOf('.', type.indexOf('.') + 1);
        return type.substring(0, second < 0 ? type.indexOf('.') + 1 : second);
    }

    /** Null if it cannot be found. */
    Class<?> type() {
        for (ClassLoader loader :
                Arrays.asList(LiveFrame.class.getClassLoader(), Thread.currentThread().getContextClassLoader())) {
            try {
                return Class.forName(className(), false, loader);
            } catch (ClassNotFoundException | LinkageError elsewhere) {
                // The next loader may have it.
            }
        }
        return null;
    }

    private static String mainJar() {
        try {
            return new File(System.getProperty("java.class.path", "")).getCanonicalFile().toURI().toString();
        } catch (IOException noFile) {
            return "";
        }
    }
}
