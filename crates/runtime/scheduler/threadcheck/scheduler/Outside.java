package threadcheck.scheduler;

/** The hooks for what the scheduler does not control. After any of it, a search without a finding is not "safe". */
public final class Outside {
    /** {@code RandomAccessFile.O_RDONLY}. */
    private static final int READ_ONLY = 1;

    private Outside() {}

    private static void note(String reason, boolean voidsFailures) {
        Actor me = Actor.current();
        if (me != null && me.isCalledByProgram()) {
            me.run.doubt(reason, me);
            me.spins.effect();
            me.run.failures.mayBeOurs |= voidsFailures;
        }
    }

    /** On entry to a method that changes a file, which the next schedule then finds changed. */
    public static void writesFile() {
        note("the program writes files, which are neither scheduled nor reset", false);
    }

    /** On entry to {@code RandomAccessFile.open}. */
    public static void opensFile(int mode) {
        opensChannel((mode & READ_ONLY) == 0);
    }

    /** On entry to the method that makes each channel of a file. */
    public static void opensChannel(boolean isWritable) {
        if (isWritable) {
            writesFile();
        }
    }

    /** On entry to a method that opens a socket, starts a process, or asks for what goes on in real time. */
    public static void waitsForIt() {
        note("the program depends on something that runs in real time, such as a socket, a process or the garbage"
                + " collector", true);
    }

    /** On entry to a method after which accesses may go unseen. */
    public static void escapes() {
        note("the program uses native code, AWT or a handle for a field or a view, which is not scheduled", false);
    }

    /** Before the program asks whether a method is synchronized, which the scheduler has made it forget. */
    public static void seesRewriting() {
        note("the program asks whether a method is synchronized, which rewriting has changed", true);
    }

    private static void noteOwn(String reason) {
        Actor me = Actor.current();
        if (me != null && me.isCalledByOwnCode()) {
            me.run.doubt(reason, me);
        }
    }

    /** Before the program adds a shutdown hook. */
    public static void addsHook() {
        noteOwn("own code adds a shutdown hook, which is not run");
    }

    /** Before the program makes a buffer outside the heap. */
    public static void makesDirectBuffer() {
        noteOwn("own code makes a direct buffer, whose bulk copies are not scheduled");
    }

    /** Before the program uses a {@code ClassValue}. */
    public static void usesClassValue() {
        Actor me = Actor.current();
        if (me != null && me.run.live.size() > 1) {
            noteOwn("own code uses a ClassValue while other threads run, which is not scheduled");
        }
    }

    /** Before the program replaces a standard stream. No thread's use of those fields is a step. */
    public static void setsStream() {
        Actor me = Actor.current();
        if (me != null && me.run.live.size() > 1) {
            noteOwn("own code replaces a standard stream while other threads run, which is not scheduled");
        }
    }

    /**
     * Before an access of an atomic or a {@code VarHandle} that orders nothing (1), or less than a volatile one (0).
     */
    public static void ordersWeakly(int ordersNothing) {
        Actor me = Actor.watched();
        if (me != null && ordersNothing == 1 && me.isCalledByOwnCode()) {
            me.run.doubt("own code makes a plain or opaque access, which is explored as a volatile one", me);
        } else if (me != null) {
            me.run.assume(Assumption.WEAK_ORDER);
        }
    }

    /** Before the program changes a logger of the JDK's, which outlives the schedule. */
    public static void changesLogger() {
        Actor me = Actor.current();
        if (me != null) {
            me.run.assume(Assumption.LEFT_OVER);
        }
    }

    /** Before the program looks at a weak or soft reference. */
    public static void looksAtReference() {
        Actor me = Actor.current();
        if (me != null && me.isCalledByProgram()) {
            me.run.assume(Assumption.COLLECTOR);
        }
    }

    /** Why the search is not complete, if own code has run on a thread of the JVM's. */
    static volatile String foreignThread;

    static void noteForeignThread(Site site) {
        if (foreignThread == null) {
            foreignThread =
                    "own code runs on a thread that is not scheduled, such as a finaliser" + Stacks.at(site.frame);
        }
    }
}
