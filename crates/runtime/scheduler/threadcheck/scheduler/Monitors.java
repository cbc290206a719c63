package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The hooks for monitors. The program takes the real ones, but only when the scheduler knows that they are free. */
public final class Monitors {
    /** The scheduler's copy of one monitor's state. */
    static final class Monitor implements Location.Gate {
        final Location location;
        Actor holder;
        int count;
        /** The threads in its wait set. */
        final List<Wake> waiters = new ArrayList<>(0);

        private Monitor(Location location) {
            this.location = location;
        }

        @Override
        public boolean isShut() {
            return holder != null;
        }

        void take(Actor me, int times) {
            holder = me;
            count = times;
            me.acquire(location);
            Dependencies.follow(me, location);
            me.spins.hold(1);
        }

        /** That is no step of its own, as no thread can see it but by taking the monitor. */
        void free(Actor me) {
            holder = null;
            location.changedBy = me.last;
            if (me.isWatched()) {
                me.release(location);
            }
            me.spins.hold(-1);
        }
    }

    /** The monitors that a thread has taken while it was the only one, which spares most of them a location. */
    static final class Alone {
        private Object[] held = new Object[8];
        private int count;

        private void add(Actor me, Object object) {
            if (count == held.length) {
                me.unscheduled++;
                held = Arrays.copyOf(held, 2 * count);
                me.unscheduled--;
            }
            held[count++] = object;
        }

        private boolean remove(Object object) {
            for (int at = count - 1; at >= 0; at--) {
                if (held[at] == object) {
                    held[at] = held[--count];
                    held[count] = null;
                    return true;
                }
            }
            return false;
        }

        /** Other threads are about to see them. */
        void publish(Actor me) {
            for (; count > 0; held[count] = null) {
                Monitor monitor = of(me, held[--count]);
                if (monitor.holder == me) {
                    monitor.count++;
                } else {
                    monitor.take(me, 1);
                }
            }
        }
    }

    /** A step that needs a monitor to be free. */
    static class Entry extends Step {
        final Monitor monitor;

        Entry(Site site, String verb, Monitor monitor, boolean takes) {
            super(site, verb);
            this.monitor = monitor;
            behind(monitor.location, takes);
        }

        @Override
        Thread holder() {
            return monitor.holder == null ? null : monitor.holder.thread;
        }

        @Override
        Thread.State state() {
            return Thread.State.BLOCKED;
        }
    }

    /** Leaves the wait set and takes the monitor again. */
    static final class Wake extends Entry {
        boolean isNotified;

        Wake(Site site, Monitor monitor) {
            super(site, "wakes from waiting on", monitor, true);
        }

        @Override
        boolean isMet() {
            return isNotified && super.isMet();
        }

        @Override
        boolean canBeEnded() {
            return !monitor.isShut();
        }

        @Override
        Thread holder() {
            return isNotified ? super.holder() : null;
        }

        @Override
        Thread.State state() {
            return isNotified ? super.state() : timeout == null ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
        }
    }

    private Monitors() {}

    static Monitor of(Actor me, Object object) {
        Location location = me.location(object, Location.MONITOR);
        if (location.gate == null) {
            me.unscheduled++;
            location.gate = new Monitor(location);
            me.unscheduled--;
        }
        return (Monitor) location.gate;
    }

    /** For a static synchronized method in a class from before Java 5, which has no class constants. */
    public static Object classOf(int number) {
        return Sites.get(number).target();
    }

    /** Before {@code monitorenter}. */
    public static void enters(Object object, int number) {
        Actor me = Actor.current();
        if (me == null || object == null) {
            return;
        } else if (!me.run.isWatching && !me.run.isOver) {
            // Once it is locked, its header can take no hash code.
            Identities.of(me, object);
            me.run.heldAlone.add(me, object);
            return;
        }
        Monitor monitor = of(me, object);
        if (monitor.holder == me) {
            monitor.count++;
            return;
        }
        Site site = Sites.get(number);
        boolean isStep = site.isStep(me, true);
        if (isStep || monitor.isShut()) {
            me.take(new Entry(site, "locks", monitor, true));
        }
        if (me.isWatched()) {
            Races.check(me, site, monitor.location, true, true, isStep);
        }
        if (me.expired != null) {
            Timeout.noteWrite(me, site);
        }
        monitor.take(me, 1);
    }

    /** At {@code monitorexit}. */
    public static void exits(Object object) {
        Actor me = Actor.current();
        if (me != null && object != null && !me.run.heldAlone.remove(object)) {
            Monitor monitor = of(me, object);
            if (monitor.holder == me && --monitor.count == 0) {
                monitor.free(me);
            }
        }
    }

    /** The same in a class that locks only for the JVM's housekeeping, which is then quiet. */
    public static void entersQuietly(Object object, int number) {
        Actor me = Actor.current();
        if (me != null) {
            me.quiet++;
            boolean hasEntered = false;
            try {
                enters(object, number);
                hasEntered = object != null;
            } finally {
                me.quiet -= hasEntered ? 0 : 1;
            }
        }
    }

    /** Undoes {@link #entersQuietly}. */
    public static void exitsQuietly(Object object) {
        exits(object);
        Silence.endQuiet();
    }

    /** Null if the call is to be made for real, which then fails or is not the scheduler's concern. */
    private static Monitor held(Actor me, Object object) {
        if (me == null || object == null) {
            return null;
        }
        me.run.heldAlone.publish(me);
        Monitor monitor = of(me, object);
        return monitor.holder == me ? monitor : null;
    }

    /** In place of {@code Object.wait}. */
    public static void waits(Object object, int number) throws InterruptedException {
        waits(object, 0, 0, number);
    }

    /** In place of {@code Object.wait}. */
    public static void waits(Object object, long millis, int number) throws InterruptedException {
        waits(object, millis, 0, number);
    }

    /** In place of {@code Object.wait}. */
    public static void waits(Object object, long millis, int nanos, int number) throws InterruptedException {
        Actor me = Actor.current();
        Monitor monitor = Time.isValid(millis, nanos) ? held(me, object) : null;
        if (monitor == null) {
            object.wait(millis, nanos);
            return;
        }
        Site site = Sites.get(number);
        me.take(new Step(site, "waits on").on(monitor.location, false).interruptible(me));
        Interrupts.check(me, null);
        me.run.assume(Assumption.WAKEUPS);
        Wake wake = new Wake(site, monitor);
        wake.interruptible(me);
        if (millis > 0 || nanos > 0) {
            wake.timeout = Timeout.of(me, Time.nanosOf(millis, nanos), Timeout.Kind.SILENT);
        }
        int count = monitor.count;
        me.unscheduled++;
        monitor.waiters.add(wake);
        me.unscheduled--;
        monitor.free(me);
        // `Thread.join` is quiet, and yet lets go of a monitor that the program has taken.
        me.release(monitor.location);
        me.waitsOn = object;
        try {
            me.take(wake);
        } finally {
            me.waitsOn = null;
            me.unscheduled++;
            monitor.waiters.remove(wake);
            me.unscheduled--;
            monitor.take(me, count);
        }
        me.spins.effect();
        if (!wake.isNotified) {
            Interrupts.check(me, null);
        }
    }

    /** In place of {@code Object.notify}. */
    public static void notifies(Object object, int number) {
        Actor me = Actor.current();
        Monitor monitor = held(me, object);
        if (monitor == null) {
            object.notify();
        } else {
            wake(me, monitor, false, Sites.get(number));
        }
    }

    /** In place of {@code Object.notifyAll}. */
    public static void notifiesAll(Object object, int number) {
        Actor me = Actor.current();
        Monitor monitor = held(me, object);
        if (monitor == null) {
            object.notifyAll();
        } else {
            wake(me, monitor, true, Sites.get(number));
        }
    }

    /** An interrupt takes a thread out of the wait set, so it matters which of the two comes first. */
    private static void wake(Actor me, Monitor monitor, boolean wakesAll, Site site) {
        Step step = new Step(site, "notifies").on(monitor.location, false);
        me.unscheduled++;
        Wake[] waiters = monitor.waiters.toArray(new Wake[0]);
        me.unscheduled--;
        for (Wake waiter : waiters) {
            step.on(me.location(waiter.actor.thread, Location.INTERRUPT), false);
        }
        me.take(step);
        int count = 0;
        for (Wake waiter : waiters) {
            if (!waiter.isNotified && !waiter.actor.isInterrupted) {
                waiters[count++] = waiter;
            }
        }
        if (count > 1 && !wakesAll) {
            me.unscheduled++;
            int chosen = me.run.isOver ? 0 : me.run.strategy.choose(me.run, count);
            me.run.turns.wakes.add(chosen);
            me.unscheduled--;
            waiters[0] = waiters[chosen];
            count = 1;
        }
        for (int at = 0; at < count; at++) {
            waiters[at].isNotified = true;
            me.spins.effect();
        }
    }
}
