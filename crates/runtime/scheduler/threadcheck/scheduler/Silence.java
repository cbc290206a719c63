package threadcheck.scheduler;

/** The hooks around code that is not scheduled step by step. Calls nest. */
public final class Silence {
    private Silence() {}

    /** From here on the thread takes a step only if it has to wait, and its accesses are not watched. */
    public static void beginQuiet() {
        Actor me = Actor.current();
        if (me != null) {
            me.quiet++;
        }
    }

    /** Undoes one {@link #beginQuiet}. */
    public static void endQuiet() {
        Actor me = Actor.current();
        if (me != null) {
            me.quiet--;
        }
    }

    /** From here on the thread runs as if there were no scheduler, and so do the threads that it starts. */
    public static void beginUnscheduled() {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.unscheduled++;
        }
    }

    /** Undoes one {@link #beginUnscheduled}. */
    public static void endUnscheduled() {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.unscheduled--;
        }
    }
}
