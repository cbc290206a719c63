package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import threadcheck.vm.Memory;

/** Follows the JVM's procedure for initialising a class (JLS 12.4.2), so that no thread ever waits inside the JVM. */
final class ClassLocks {
    private static final class Lock implements Location.Gate {
        final Location location;
        Actor runner;
        boolean isDone;
        /** The threads that have seen it done, or null if that was before any other could matter. */
        BitSet informed;

        Lock(Location location) {
            this.location = location;
        }

        @Override
        public boolean isShut() {
            return runner != null && !isDone;
        }
    }

    private static final class Claim extends Step {
        private final Lock lock;

        Claim(Site site, Lock lock) {
            super(site, "runs or awaits");
            this.lock = lock;
            behind(lock.location, true);
        }

        @Override
        void refresh() {
            touches.writes = lock.runner == null;
        }

        @Override
        Thread holder() {
            return lock.isShut() ? lock.runner.thread : null;
        }

        @Override
        Thread.State state() {
            return Thread.State.RUNNABLE;
        }
    }

    private ClassLocks() {}

    private static Lock of(Actor me, Class<?> type) {
        Location location = me.location(type, Location.INITIALISER);
        if (location.gate == null) {
            Lock lock = new Lock(location);
            lock.isDone = !(type.getClassLoader() instanceof FreshLoader) || Memory.isInitialised(type);
            location.gate = lock;
        }
        return (Lock) location.gate;
    }

    /** The JVM locks the class, then its superclass, and so on up to one that is initialised. */
    static void initialise(Actor me, Class<?> type, Site site) {
        List<Lock> claimed = null;
        try {
            for (Class<?> next = type; next != null && claim(me, of(me, next), site); next = next.getSuperclass()) {
                me.unscheduled++;
                claimed = claimed == null ? new ArrayList<Lock>() : claimed;
                claimed.add(of(me, next));
                me.unscheduled--;
            }
            if (claimed != null) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
        } catch (ClassNotFoundException hidden) {
            // The instruction itself initialises it.
        } finally {
            me.unscheduled++;
            for (int at = 0; claimed != null && at < claimed.size(); at++) {
                finish(me, claimed.get(at));
            }
            me.unscheduled--;
        }
    }

    /** Returns whether this thread is to initialise the class. */
    private static boolean claim(Actor me, Lock lock, Site site) {
        me.unscheduled++;
        boolean isKnown = lock.runner == me || lock.isDone && (lock.informed == null || lock.informed.get(me.number));
        me.unscheduled--;
        if (isKnown) {
            return false;
        }
        me.take(new Claim(site, lock));
        if (lock.runner == null) {
            lock.runner = me;
            return true;
        }
        me.acquire(lock.location);
        Dependencies.follow(me, lock.location);
        me.unscheduled++;
        if (lock.informed != null) {
            lock.informed.set(me.number);
        }
        me.unscheduled--;
        return false;
    }

    /** Reflection or a method reference may have set the initialiser off unannounced. */
    static void begin(Actor me, Class<?> type) {
        Lock lock = of(me, type);
        if (lock.runner == null) {
            Dependencies.addWrite(me, lock.location);
            lock.runner = me;
        }
    }

    static void end(Actor me, Class<?> type) {
        me.unscheduled++;
        finish(me, of(me, type));
        me.unscheduled--;
    }

    private static void finish(Actor me, Lock lock) {
        if (!lock.isDone) {
            lock.isDone = true;
            lock.informed = me.run.isWatching ? new BitSet() : null;
            lock.location.changedBy = me.last;
            me.release(lock.location);
        }
    }
}
