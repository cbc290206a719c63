package threadcheck.runtime;

import java.util.Collections;

/**
 * The steps of a generated check. A {@code site} says where it stands and an {@code about} what it
 * checks; {@link Site} reads both, and only when there is something to report.
 */
public final class Checks {
    private Checks() {}

    /** Whether to run the check. Both settings are constants, so the JIT folds this away. */
    public static boolean begin(String site, String about) {
        if (Settings.COVERAGE) {
            Coverage.ran(site, about);
        }
        return Settings.ON;
    }

    /** Marks the thread as running a predicate. Returns null if it is already. */
    public static Object enter() {
        ThreadState state = ThreadState.current();
        if (state.busy) {
            return null;
        }
        state.busy = true;
        return state;
    }

    /** Ends what {@link #enter} began. */
    public static void leave(Object entered) {
        ((ThreadState) entered).busy = false;
    }

    /** Appends a result to a trace, as its lowest bit. See {@link Explanation}. */
    public static long note(long trace, boolean result) {
        long room = (trace & Explanation.FULL) == 0 ? trace : Explanation.spill(trace);
        return room & Explanation.SPILLED | room << 1 | (result ? 1 : 0);
    }

    /** Reports a contract that is no compound. */
    public static void broke(String site, String about, Object self) {
        Reporter.report(site, about, self, Collections::emptyList, null);
    }

    /** Reports a compound, with its operands and the trace of their results. */
    public static void broke(String site, String about, Object self, String tree, long trace) {
        Reporter.report(site, about, self, () -> Explanation.lines(tree, trace), null);
    }

    /** Reports a predicate that threw. */
    public static void threw(Throwable thrown, String site, String about, Object self) {
        if (thrown instanceof VirtualMachineError && isProgramsOwn(thrown)) {
            throw (VirtualMachineError) thrown;
        }
        if (isClosedToChecks(thrown)) {
            Reporter.warn(new Site(site, about).contract + " is not checked: " + thrown.getMessage());
        } else {
            Reporter.report(site, about, self, Collections::emptyList, thrown);
        }
    }

    /** Whether a module refused a generated method, as opposed to a predicate, one of its members. */
    private static boolean isClosedToChecks(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().startsWith("java.lang.reflect.")) {
                return frame.getMethodName().startsWith("threadcheck$")
                        && thrown.getClass().getName().endsWith(".InaccessibleObjectException");
            }
        }
        return false;
    }

    /**
     * A program may run out of stack or memory in a check as anywhere else. A predicate that
     * recurses without end is told apart by filling the whole recorded stack by itself.
     */
    private static boolean isProgramsOwn(Throwable exhausted) {
        for (StackTraceElement frame : exhausted.getStackTrace()) {
            if (frame.getMethodName().startsWith("threadcheck$")) {
                return true;
            }
        }
        return !(exhausted instanceof StackOverflowError);
    }
}
