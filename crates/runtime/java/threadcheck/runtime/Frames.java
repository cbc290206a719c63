package threadcheck.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tells by a class's name whose frame a frame is. */
final class Frames {
    static final String HOOKS = "threadcheck.events.";

    /** The command {@code report} has the same list. */
    private static final String[] TEST_FRAMEWORKS = {
        "com.intellij.junit5.",
        "com.intellij.rt.",
        "io.kotest.",
        "junit.framework.",
        "org.apache.maven.surefire.",
        "org.eclipse.jdt.internal.junit",
        "org.gradle.",
        "org.junit.",
        "org.spockframework.",
        "org.testng.",
        "worker.org.gradle.",
    };
    private static final String[] JDK = {"java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml."};
    /** Parts of the names of classes that are made at run time, and numbered differently in each run. */
    private static final String[] PROXIES = {"CGLIB$$", "$MockitoMock$", "$ByteBuddy$", "$HibernateProxy", "$$_jvst"};

    private Frames() {}

    /** The current thread's stack, without our own frames. */
    static List<StackTraceElement> current() {
        List<StackTraceElement> frames = new ArrayList<>(Arrays.asList(new Throwable().getStackTrace()));
        frames.removeIf(frame -> isOurs(frame.getClassName(), frame.getMethodName()));
        return frames;
    }

    static boolean isOurs(String type, String method) {
        return type.startsWith("threadcheck.runtime.") || type.startsWith(HOOKS) || method.startsWith("threadcheck$")
                || type.startsWith("threadcheck.scheduler.") || type.startsWith("threadcheck.explore.");
    }

    /** These frames change as the JVM warms up, and would make one caller look like several. */
    static boolean isReflection(String type) {
        return type.startsWith("jdk.internal.reflect.")
                || type.startsWith("sun.reflect.")
                || type.equals("java.lang.reflect.Method")
                || type.equals("java.lang.reflect.Constructor");
    }

    static boolean isTestFramework(String type) {
        return startsWithAny(type, TEST_FRAMEWORKS);
    }

    /** Libraries use some of these packages too. */
    static boolean isInJdkPackage(String type) {
        return startsWithAny(type, JDK);
    }

    static boolean isProxy(String type) {
        for (String part : PROXIES) {
            if (type.contains(part)) {
                return true;
            }
        }
        return type.startsWith("$Proxy", type.lastIndexOf('.') + 1);
    }

    /** The stack without a test framework's frames, and without the JDK's frames next to those. */
    static List<StackTraceElement> trimmed(List<StackTraceElement> stack) {
        List<StackTraceElement> kept = new ArrayList<>();
        int endOfOwn = 0;
        boolean isInFramework = false;
        for (StackTraceElement frame : stack) {
            if (isTestFramework(frame.getClassName())) {
                kept.subList(endOfOwn, kept.size()).clear();
                isInFramework = true;
            } else if (!isInJdkPackage(frame.getClassName())) {
                kept.add(frame);
                endOfOwn = kept.size();
                isInFramework = false;
            } else if (!isInFramework) {
                kept.add(frame);
            }
        }
        return kept;
    }

    private static boolean startsWithAny(String type, String[] prefixes) {
        for (String prefix : prefixes) {
            if (type.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
