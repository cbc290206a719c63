package threadcheck.scheduler;

/**
 * The hooks around the bookkeeping of pools and futures: taking a task, starting a worker, shutting down, and waking
 * those who wait for a result. The complete search does not preempt a thread in there, as two idle workers alone have
 * thousands of ways to stop. The code is the pool's own, and random schedules do preempt it. So does the complete
 * search if the program asks a pool for its figures.
 */
public final class Chores {
    /** One call of a pool's method, or of a task from inside one. */
    static final class Chore {
        final Chore outer;
        final boolean isTask;
        /** The thread's count of the program's calls. After a further one, the program's own code may be running. */
        int calls;
        /** Whether its first step has been taken, which takes in those that follow. */
        boolean hasStep;
        /** How many further methods of the pool it is in. */
        int depth;

        Chore(Actor me, boolean isTask) {
            outer = me.chore;
            this.isTask = isTask;
            calls = me.calls;
        }
    }

    private Chores() {}

    private static Actor current() {
        Actor me = Actor.current();
        return me != null && me.run.options.hasAtomicChores && !me.run.facts.seesWaiting ? me : null;
    }

    /** The chore that a step belongs to, or null. */
    static Chore of(Actor me, Step step) {
        Chore chore = me.chore;
        boolean isPlain = chore != null && !chore.isTask && chore.calls == me.calls;
        if (chore != null && !(isPlain && step.site != null && step.site.role == Role.JDK)) {
            chore.hasStep = false;
            return null;
        }
        return chore;
    }

    /** On entry to a pool's method. */
    public static void begins() {
        Actor me = current();
        if (me != null && me.chore != null && !me.chore.isTask && me.chore.calls == me.calls) {
            me.chore.depth++;
        } else if (me != null) {
            me.chore = new Chore(me, false);
        }
    }

    /** When that method ends. A task that has thrown ends with it. */
    public static void ends() {
        Actor me = current();
        while (me != null && me.chore.isTask) {
            me.chore = me.chore.outer;
        }
        if (me != null && me.chore.depth-- == 0) {
            me.chore = me.chore.outer;
        }
    }

    /** Before a pool runs a task. */
    public static void beginsTask() {
        Actor me = current();
        if (me != null) {
            me.chore = new Chore(me, true);
        }
    }

    /** When the task has returned. */
    public static void endsTask() {
        Actor me = current();
        if (me != null) {
            me.chore = me.chore.outer;
            if (me.chore != null) {
                me.chore.calls = me.calls;
                me.chore.hasStep = false;
            }
        }
    }

    /** On entry to a method that shows how far a pool's bookkeeping has got. */
    public static void areSeen() {
        Actor me = current();
        if (me != null && me.isCalledByProgram() && (me.chore == null || me.chore.isTask) && me.run.isWatching) {
            me.run.learn(Facts.SEES_WAITING, "");
        }
    }
}
