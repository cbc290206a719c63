package threadcheck.scheduler;

/** The hooks for the interrupt status. The scheduler keeps that of each of its threads. */
public final class Interrupts {
    private Interrupts() {}

    /** On entry to {@code Thread.interrupt}. */
    public static void interrupts(Object thread, int number) {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        Location location = me.location(thread, Location.INTERRUPT);
        if (me.isWatched()) {
            me.take(new Step(Sites.get(number), "interrupts").on(location, true));
            me.release(location);
        } else {
            Dependencies.addWrite(me, location);
        }
        Actor target = me.run.actorOf((Thread) thread);
        if (target != null) {
            me.spins.note(location, !target.isInterrupted);
            target.isInterrupted = true;
        }
    }

    /** When {@code Thread.isInterrupted} returns. */
    public static boolean isInterrupted(boolean result, Object thread, int number) {
        Actor me = Actor.current();
        if (me == null) {
            return result;
        }
        Location location = me.isWatched() ? me.location(thread, Location.INTERRUPT) : null;
        if (location != null) {
            me.take(new Step(Sites.get(number), "checks").on(location, false));
            me.acquire(location);
            me.spins.note(location, false);
        }
        Actor target = thread == me.thread ? me : me.run.actorOf((Thread) thread);
        return target == null ? result : target.isInterrupted;
    }

    /** When {@code Thread.interrupted} returns. */
    public static boolean wasInterrupted(boolean result, int number) {
        Actor me = Actor.current();
        if (me != null && me.isWatched()) {
            me.take(new Step(Sites.get(number), "checks").interruptible(me));
        }
        return me == null ? result : clear(me);
    }

    /** After a step that an interrupt ends. */
    static void check(Actor me, String message) throws InterruptedException {
        if (clear(me)) {
            throw new InterruptedException(message);
        }
    }

    private static boolean clear(Actor me) {
        boolean wasSet = me.isInterrupted;
        if (me.run.isWatching && (wasSet || me.quiet == 0)) {
            Location location = me.location(me.thread, Location.INTERRUPT);
            me.acquire(location);
            me.spins.note(location, wasSet);
        }
        if (wasSet) {
            me.isInterrupted = false;
            me.unscheduled++;
            Thread.interrupted();
            me.unscheduled--;
        }
        return wasSet;
    }
}
