package threadcheck.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import threadcheck.ViolationError;

/** Decides whether a failed check is a violation, and acts on it as the mode says. */
final class Reporter {
    /** The latest reports at a call site, newest first, which the callee's own checks must not repeat. */
    private static final Deque<Report> CALLS = new ArrayDeque<>();
    private static final int MOST_CALLS = 256;
    private static final int MOST_CAUSES = 4;
    private static final int MOST_FRAMES_OF_A_CAUSE = 8;

    private Reporter() {}

    static void report(String where, String about, Object self, Supplier<List<String>> details, Throwable cause) {
        report(new Site(where, about), null, self, details, cause);
    }

    /** For a violation that the agent has found, with the stack from its site down. */
    static void report(Site site, List<StackTraceElement> stack, List<String> explanation) {
        report(site, stack, null, () -> explanation, null);
    }

    private static void report(
            Site site, List<StackTraceElement> given, Object self, Supplier<List<String>> details, Throwable cause) {
        boolean[] flags = ThreadState.flags();
        if (flags[ThreadState.BUSY] || Observers.isSuspended()) {
            return;
        }
        // System.err, a handler or an exception's message may be checked code.
        flags[ThreadState.BUSY] = true;
        try {
            List<StackTraceElement> stack = given != null ? given : Frames.current();
            if (Acceptance.covers(site, stack)) {
                return;
            }
            List<String> explanation = cause != null ? describe(cause) : details.get();
            Report report = new Report(site, stack, self, explanation, cause);
            if (Builders.mayBeBuilding(report, self) || wasReportedAtCall(report)
                    || Loading.isStubbing(report) || Loading.isOfLibrary(report)) {
                return;
            }
            Observers.publish(report, Tally.count(report));
            if (Settings.THROW) {
                ViolationError error = new ViolationError(report.message(), cause);
                error.setStackTrace(report.stack().toArray(new StackTraceElement[0]));
                throw error;
            }
        } finally {
            flags[ThreadState.BUSY] = false;
        }
    }

    /** Says once that something cannot be checked. */
    static void warn(String message) {
        if (Loading.WARNED.add(message)) {
            System.err.println("threadcheck: warning: " + Text.printable(message));
            Settings.LOG.warning(message);
        }
    }

    /** A call site cannot know that the call will land in a rewritten override. */
    private static boolean wasReportedAtCall(Report report) {
        synchronized (CALLS) {
            for (Iterator<Report> calls = CALLS.iterator(); calls.hasNext(); ) {
                if (report.repeats(calls.next())) {
                    calls.remove();
                    return true;
                }
            }
            if (report.isOfVirtualCall() && !Settings.THROW) {
                if (CALLS.size() == MOST_CALLS) {
                    CALLS.removeLast();
                }
                CALLS.addFirst(report);
            }
            return false;
        }
    }

    private static List<String> describe(Throwable thrown) {
        List<String> lines = new ArrayList<>();
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            lines.add((depth == 0 ? "the predicate threw " : "caused by ") + cause);
            int frames = 0;
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (frame.getMethodName().startsWith("threadcheck$") || frames++ == MOST_FRAMES_OF_A_CAUSE) {
                    break;
                }
                lines.add("  at " + frame);
            }
        }
        return lines;
    }
}
