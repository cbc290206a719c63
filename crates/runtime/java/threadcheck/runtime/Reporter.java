package threadcheck.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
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

    /** For a violation that gets a full report each time. */
    static void report(String where, String about, Object self, Supplier<List<String>> details, Throwable cause) {
        Site site = Repeats.of(where, about).site;
        report(site, null, null, self, cause == null ? details : () -> describe(cause), cause);
    }

    /** For a violation whose repeats {@link #countRepeat} is asked about. */
    static void reportAndNote(String where, String about, Object self, Supplier<List<String>> details) {
        Repeats repeats = Repeats.of(where, about);
        report(repeats.site, repeats, null, self, details, null);
    }

    /** Returns false if the violation needs a full report. It initialises no class, so it needs no {@link Headroom}. */
    static boolean countRepeat(String where, String about, Object self) {
        boolean[] flags = begin();
        if (flags == null) {
            return true;
        }
        try {
            Repeats repeats = Repeats.find(where, about);
            BooleanSupplier counter = repeats == null ? null : repeats.counter(self);
            return counter != null && counter.getAsBoolean();
        } finally {
            flags[ThreadState.BUSY] = false;
        }
    }

    /** For a violation that the agent has found, with the stack from its site down. */
    static void report(Site site, List<StackTraceElement> stack, List<String> explanation) {
        report(site, null, stack, null, () -> explanation, null);
    }

    private static void report(Site site, Repeats repeats, List<StackTraceElement> given, Object self,
            Supplier<List<String>> details, Throwable cause) {
        boolean[] flags = begin();
        if (flags == null) {
            return;
        }
        try {
            decide(site, repeats, given != null ? given : Frames.current(), self, details, cause);
        } finally {
            flags[ThreadState.BUSY] = false;
        }
    }

    /** Silences this thread's checks and returns its flags, or null if nothing is to be reported. */
    private static boolean[] begin() {
        boolean[] flags = ThreadState.flags();
        if (flags[ThreadState.BUSY] || Observers.isSuspended()) {
            return null;
        }
        // System.err, a handler or an exception's message may be checked code.
        flags[ThreadState.BUSY] = true;
        return flags;
    }

    /** {@code repeats} is null if each violation of this kind needs a full report. */
    private static void decide(Site site, Repeats repeats, List<StackTraceElement> stack, Object self,
            Supplier<List<String>> details, Throwable cause) {
        Report report = Acceptance.covers(site, stack) ? null : new Report(site, stack, self, details.get(), cause);
        if (report == null || Builders.mayBeBuilding(report, self) || wasReportedAtCall(report)
                || Loading.isStubbing(report)) {
            site.wasExcused = true;
            return;
        }
        if (Loading.isOfLibrary(report)) {
            if (repeats != null) {
                Loading.noteInLibrary(repeats, self);
            }
            return;
        }
        Tally tally = Tally.count(report);
        if (Settings.THROW) {
            ViolationError error = new ViolationError(report.message(), cause);
            error.setStackTrace(report.stack().toArray(new StackTraceElement[0]));
            throw error;
        }
        // While a handler wants each violation, no shortcut could be taken.
        if (repeats != null && !Loading.dependsOnWholeStack(site) && !Observers.wantsAnother(report)) {
            repeats.note(self, () -> tally.countAgain(report));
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
                Report call = calls.next();
                if (report.repeats(call)) {
                    call.site.wasExcused = true;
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
