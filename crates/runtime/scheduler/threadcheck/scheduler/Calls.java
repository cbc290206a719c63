package threadcheck.scheduler;

/** The hooks that say on whose behalf the JDK's code runs. */
public final class Calls {
    private Calls() {}

    /** Before a call in the program that may land in the JDK. */
    public static void makes(int number) {
        Actor me = Actor.running;
        if (me == null) {
            return;
        }
        Site site = Sites.get(number);
        if (me.thread != Thread.currentThread()) {
            if (site.role == Role.OWN) {
                Outside.noteForeignThread(site);
            }
        } else if (me.unscheduled > 0) {
            noteIfUnscheduled(number);
        } else {
            me.caller = site;
            if (me.quiet == 0 && site.role.isReset()) {
                me.calls++;
                me.stepsInCall = 0;
                me.hashesInCall = 0;
            }
        }
    }

    /** On entry to a test framework's method. */
    public static void entersFramework() {
        Actor me = Actor.current();
        if (me != null) {
            me.caller = null;
        }
    }

    /** Before a call or an access, which the scheduler may not see. */
    static void noteIfUnscheduled(int number) {
        Actor me = Sites.isOwn(number) ? Actor.ofThisThread() : null;
        if (me != null && me.unscheduled > 0 && me.unscheduled < Failures.DESCRIBING && me.nest == null
                && me.run.isWatching) {
            me.run.doubt("own code runs inside a class loader, a logger or the like, and is not scheduled", me);
        }
    }
}
