package threadcheck.runtime;

import java.util.Collections;

/**
 * The steps of a generated check. A {@code site} says where it stands and an {@code about} what it
 * checks; {@link Site} reads both, and only when there is something to report.
 */
public final class Checks {
    /** The classes with an initialiser that a passing check may use. This class itself has none. */
    private static final String PREPARED = "Settings ThreadState Threads$Types Unshared Receivers NamePattern"
            + " Owners ReadLocks OtherLocks$IsHeld Coverage Start";

    private static boolean isPrepared;
    /** Whether {@link Repeats} has a shortcut, and so all that it needs has been initialised. */
    static boolean hasShortcut;

    private Checks() {}

    /** Initialises those classes while there is room on the stack. See {@link Headroom}. */
    static boolean isOn() {
        if (!isPrepared) {
            prepare();
        }
        return Settings.ON;
    }

    private static void prepare() {
        Headroom.require();
        for (String name : PREPARED.split(" ")) {
            try {
                Class.forName("threadcheck.runtime." + name);
            } catch (ClassNotFoundException incomplete) {
                throw new NoClassDefFoundError(incomplete.getMessage());
            }
        }
        isPrepared = true;
    }

    /** Whether to run the check. The settings are constants, which the JIT folds. */
    public static boolean begin(String site, String about) {
        boolean isOn = isOn();
        if (Settings.COVERAGE) {
            Coverage.ran(site, about);
        }
        return isOn;
    }

    /** Whether a call through an interface has to be checked by its caller. */
    public static boolean lacksChecks(Object receiver) {
        return isOn() && Receivers.lacksChecks(receiver);
    }

    /** Marks the thread as running a predicate. Returns null if it is already. */
    public static Object enter() {
        boolean[] flags = ThreadState.flags();
        if (flags[ThreadState.BUSY]) {
            return null;
        }
        flags[ThreadState.BUSY] = true;
        return flags;
    }

    /** Ends what {@link #enter} began. */
    public static void leave(Object entered) {
        ((boolean[]) entered)[ThreadState.BUSY] = false;
    }

    /** A method starts to build an object, a class by its name, or with null only objects that it makes. */
    public static void building(Object first) {
        if (isOn()) {
            Unshared.open(first);
        }
    }

    /** That method has made a further object. */
    public static void made(Object object) {
        if (Settings.ON) {
            Unshared.add(object);
        }
    }

    /** That method ends. */
    public static void built() {
        if (Settings.ON) {
            Unshared.close();
        }
    }

    /** Whether this thread is building the object, or initialising the class. */
    public static boolean isUnshared(Object object, String className) {
        return Unshared.has(object, className);
    }

    /** The latest object of a class that this thread is building, or null. */
    public static Object unshared(String className) {
        return Unshared.latest(className);
    }

    /** Appends a result to a trace, as its lowest bit. See {@link Explanation}. */
    public static long note(long trace, boolean result) {
        long room = (trace & Explanation.FULL) == 0 ? trace : Explanation.spill(trace);
        return room & Explanation.SPILLED | room << 1 | (result ? 1 : 0);
    }

    /** Reports a contract that is no compound. */
    public static void broke(String site, String about, Object self) {
        if (!hasShortcut || !Reporter.countRepeat(site, about, self)) {
            Headroom.require();
            Reporter.reportAndNote(site, about, self, Collections::emptyList);
        }
    }

    /** Reports a compound, with its operands and the trace of their results. */
    public static void broke(String site, String about, Object self, String tree, long trace) {
        if (!hasShortcut || !Reporter.countRepeat(site, about, self)) {
            Headroom.require();
            Reporter.reportAndNote(site, about, self, () -> Explanation.lines(tree, trace));
        }
    }

    /** Reports a predicate that threw. */
    public static void threw(Throwable thrown, String site, String about, Object self) {
        Headroom.require();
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
