package threadcheck.runtime;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** A data race, a lock cycle or a deadlock, which unlike a violation has several places. */
public final class Finding {
    private static final int MOST_FRAMES_SHOWN = 12;
    private static final int EXIT_CODE = 1;
    private static final Set<String> PUBLISHED = ConcurrentHashMap.newKeySet();

    /** Whether it is printed at once under {@code threadcheck run} too. */
    public boolean isUrgent;
    private final String rule;
    /** The first is where a report points. */
    private final List<StackTraceElement> places = new ArrayList<>();
    private final List<String> details = new ArrayList<>();
    private final Set<String> tests = new TreeSet<>();

    /** The rule is the kind of finding, such as "data race". */
    public Finding(String rule) {
        this.rule = rule;
    }

    /** The stack from the code that has called a hook. */
    public static StackTraceElement[] withoutOurs(Throwable here) {
        return withoutOurs(Arrays.asList(here.getStackTrace()));
    }

    static StackTraceElement[] withoutOurs(List<StackTraceElement> frames) {
        int first = 0;
        for (int at = 0; at < frames.size(); at++) {
            first = frames.get(at).getClassName().startsWith(Frames.HOOKS) ? at + 1 : first;
        }
        return frames.subList(first, frames.size()).toArray(new StackTraceElement[0]);
    }

    /** The nearest frame of own code, or else of a library, or null. */
    public static StackTraceElement nearestOfProgram(StackTraceElement[] stack) {
        StackTraceElement ofLibrary = null;
        for (StackTraceElement frame : stack) {
            if (Loading.isOwn(frame.getClassName())) {
                return frame;
            } else if (ofLibrary == null && !Frames.isInJdkPackage(frame.getClassName())) {
                ofLibrary = frame;
            }
        }
        return ofLibrary;
    }

    /** Whether own code has called the JDK's methods at the top of a stack. */
    public static boolean isCalledByOwn(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (Loading.isOwn(frame.getClassName()) || !Frames.isInJdkPackage(frame.getClassName())) {
                return Loading.isOwn(frame.getClassName());
            }
        }
        return false;
    }

    /** Such as {@code a.B.m}. */
    public static String method(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName();
    }

    /** Such as {@code a.B.m(B.java:12)}, without a loader or a module. */
    public static String text(StackTraceElement frame) {
        String source = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
        return method(frame) + "(" + source + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "") + ")";
    }

    /** Adds an access, or the place where a lock was asked for. */
    public void addPlace(StackTraceElement place) {
        places.add(place);
    }

    /** Adds a line of evidence, unless it is null. */
    public void add(String line) {
        if (line != null) {
            details.add(line);
        }
    }

    /** Adds that of the current thread, which is at {@code top}. If no test is on it, those that run are named. */
    public void addCurrentStack(StackTraceElement top) {
        StackTraceElement[] stack = withoutOurs(new Throwable());
        // The method that stands in for a method reference has no line.
        stack[0] = top;
        addStack(stack);
        tests.addAll(Loading.tests(Arrays.asList(stack)));
    }

    /** Adds its first frames. */
    public void addStack(StackTraceElement[] stack) {
        Loading.addTest(stack, tests);
        List<StackTraceElement> frames = Frames.trimmed(Arrays.asList(stack));
        frames.removeIf(frame -> Frames.isOurs(frame.getClassName(), frame.getMethodName()));
        for (StackTraceElement frame : frames.subList(0, Math.min(frames.size(), MOST_FRAMES_SHOWN))) {
            details.add("  at " + text(InlinedLines.mapped(frame)));
        }
        if (frames.size() > MOST_FRAMES_SHOWN) {
            details.add("  ... " + (frames.size() - MOST_FRAMES_SHOWN) + " more");
        }
    }

    /** Logs it, unless one with the same headline and places has been. {@code identity} has no line numbers. */
    public void publish(String subject, String headline, String identity) {
        Set<String> distinct = new TreeSet<>();
        List<String> texts = new ArrayList<>();
        for (StackTraceElement place : places) {
            distinct.add(text(place));
            texts.add(text(place));
        }
        String message = headline + (distinct.isEmpty() ? "" : " at " + String.join(" and ", distinct));
        if (!PUBLISHED.add(message)) {
            return;
        }
        StackTraceElement first = places.isEmpty() ? null : places.get(0);
        Settings.LOG.finding(rule, subject, message, identity, first, texts, details, new ArrayList<>(tests));
        if (isUrgent || System.getProperty(Loading.RUN_LOG) == null) {
            StringBuilder text = new StringBuilder("threadcheck: " + Text.printable(message));
            for (String line : details) {
                text.append(System.lineSeparator()).append("  ").append(Text.printable(line));
            }
            print(text.toString());
        }
    }

    /** A deadlocked thread may hold the lock of {@code System.err}, and a test may have captured it. */
    private static void print(String text) {
        new PrintStream(new FileOutputStream(FileDescriptor.err), true).println(text);
    }

    /** Ends a JVM that cannot end by itself. Its shutdown hooks might wait for the same locks. */
    public static void halt() {
        Settings.LOG.run();
        print("threadcheck: ending this JVM, as it is deadlocked");
        Runtime.getRuntime().halt(EXIT_CODE);
    }
}
