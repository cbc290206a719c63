package threadcheck.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** What the agent tells the runtime, and what follows from that for a violation. Without the agent it has no effect. */
public final class Loading {
    /** Names the log of {@code threadcheck run}. A runtime in a named module is a second copy, and reads it too. */
    static final String RUN_LOG = "threadcheck.run.log";

    private static final Set<String> OWN = ConcurrentHashMap.newKeySet();
    private static final Set<String> STUBBERS = ConcurrentHashMap.newKeySet();
    private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();
    /** What the runtime has warned of. */
    static final Set<String> WARNED = ConcurrentHashMap.newKeySet();
    private static final AtomicLong IN_LIBRARIES = new AtomicLong();
    private static volatile boolean hasAgent;

    private Loading() {}

    /** Returns false if the agent has nothing to do. {@code log} may be "". */
    public static boolean begin(String log) {
        if (hasAgent || System.getProperty("threadcheck.mode", "").trim().equalsIgnoreCase("off")) {
            return false;
        }
        hasAgent = true;
        if (!log.isEmpty()) {
            System.setProperty(RUN_LOG, log);
        }
        return true;
    }

    /** A class of the program's own has been loaded. */
    public static void own(String className) {
        if (OWN.isEmpty()) {
            Settings.LOG.checked();
        }
        OWN.add(className);
    }

    static boolean isOwn(String className) {
        return OWN.contains(className);
    }

    /** A class that stubs or verifies mocks has been loaded. */
    public static void stubs(String className) {
        STUBBERS.add(className);
    }

    /** In {@code when(mock.m())} or {@code verify(mock).m()}, a test names a method and does not use it. */
    static boolean isStubbing(Report report) {
        return report.site.className.contains("$MockitoMock$")
                && report.caller() != null
                && STUBBERS.contains(report.caller().getClassName());
    }

    /** A rule or a class has been left out. {@code threadcheck run} lists those at its end. */
    public static void unchecked(String message) {
        if (System.getProperty(RUN_LOG) == null) {
            Reporter.warn(message);
        } else if (TOLD.add(message)) {
            Settings.LOG.warning(message);
        }
    }

    /** The run does not show that no rule is broken. */
    public static void unknown(String message) {
        if (TOLD.add(message)) {
            Settings.LOG.unknown(message);
            if (System.getProperty(RUN_LOG) == null) {
                System.err.println("threadcheck: error: " + Text.printable(message));
            }
        }
    }

    /** All that has been left out or has gone wrong so far. */
    public static List<String> problems() {
        List<String> problems = new ArrayList<>(TOLD);
        problems.addAll(WARNED);
        return problems;
    }

    /** Runs a task when the JVM exits. */
    public static void atExit(String name, Runnable task) {
        Shutdown.add(name, task);
    }

    /** By the name of a class, such as {@code a.B$C}. */
    public static boolean isTestFramework(String className) {
        return Frames.isTestFramework(className);
    }

    /**
     * Whether a violation is a library's own affair, and so is only counted. A caller chooses the thread
     * for all that it calls, but has a say in a {@code @GuardedBy} only if it calls that very method.
     */
    static boolean isOfLibrary(Report report) {
        if (!hasAgent || OWN.contains(report.site.className)) {
            return false;
        }
        List<StackTraceElement> involved = new ArrayList<>();
        if (report.site.exempt.isEmpty()) {
            involved = report.stack();
        } else if (report.site.kind.equals("entry") && report.caller() != null) {
            involved.add(report.caller());
        }
        for (StackTraceElement frame : involved) {
            if (OWN.contains(frame.getClassName())) {
                return false;
            }
        }
        countInLibraries();
        return true;
    }

    /** Whether any frame of own code, however far away, makes a violation at this site the program's affair. */
    static boolean dependsOnWholeStack(Site site) {
        return hasAgent && !OWN.contains(site.className) && site.exempt.isEmpty();
    }

    /** Call after {@link #isOfLibrary} has held for the current violation. */
    static void noteInLibrary(Repeats repeats, Object self) {
        BooleanSupplier counter = () -> {
            countInLibraries();
            return true;
        };
        if (dependsOnWholeStack(repeats.site)) {
            return;
        } else if (repeats.site.kind.equals("entry")) {
            repeats.note(self, counter);
        } else {
            repeats.noteForAnyCaller(counter);
        }
    }

    /** Something was found in which no own code takes part. */
    public static void countInLibraries() {
        if (IN_LIBRARIES.incrementAndGet() == 1) {
            Shutdown.add("threadcheck-libraries", () -> Settings.LOG.inLibraries(IN_LIBRARIES.get()));
        }
    }

    /** The test that runs on this stack, or else those that run on any, such as {@code a.BTest.m}. */
    static List<String> tests(List<StackTraceElement> own) {
        Set<String> tests = new TreeSet<>();
        if (hasAgent && !addTest(own.toArray(new StackTraceElement[0]), tests)) {
            for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
                addTest(stack, tests);
            }
        }
        return new ArrayList<>(tests);
    }

    /** A test is the innermost method of own code that a test framework has called by reflection. */
    static boolean addTest(StackTraceElement[] stack, Set<String> tests) {
        StackTraceElement called = null;
        boolean isReflective = false;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (OWN.contains(type)) {
                called = frame;
                isReflective = false;
            } else if (Frames.isReflection(type) || type.startsWith("java.lang.invoke.")) {
                isReflective = true;
            } else if (called != null && isReflective && Frames.isTestFramework(type)) {
                return tests.add(called.getClassName() + "." + called.getMethodName());
            } else {
                called = null;
            }
        }
        return false;
    }
}
