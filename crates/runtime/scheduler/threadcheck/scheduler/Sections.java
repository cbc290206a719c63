package threadcheck.scheduler;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import threadcheck.vm.Memory;

/**
 * The hooks that speed up the JDK's locks, latches and semaphores. Their own bytecode runs, but from one park to the
 * next as a single step. A thread also waits outside an unfair lock or a latch until it can pass, and so joins no
 * queue.
 */
public final class Sections {
    /** The bits of the kind that a row of the table passes. */
    private static final int WRITES = 1;
    private static final int IS_INTERRUPTIBLE = 2;
    private static final int WAITS = 4;
    private static final int RELEASES = 8;
    private static final int ASKS_FOR_QUEUE = 16;
    /** It concerns only the calling thread, and so is no step. */
    private static final int IS_PRIVATE = 32;
    private static final int IS_CONDITION = 64;

    private static final class Offsets {
        static final int STATE = Memory.offset(AbstractQueuedSynchronizer.class, "state");
        static final int LONG_STATE = Memory.offset(AbstractQueuedLongSynchronizer.class, "state");
        static final int OWNER = Memory.offset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
    }

    /** An unfair lock is free, and a latch is open, when its state is 0. */
    private static final class Gate implements Location.Gate {
        private final Object sync;

        Gate(Object sync) {
            this.sync = sync;
        }

        @Override
        public boolean isShut() {
            return stateOf(sync) != 0;
        }
    }

    /** One call. */
    static final class Section {
        Section outer;
        /** Null if the call is scheduled like any other code, or if no other thread can notice it. */
        Location location;
        boolean isQuiet;
        boolean isLock;
        int kind;
        Site site;
        long stateBefore;

        boolean isCondition() {
            return (kind & IS_CONDITION) != 0;
        }

        String verb() {
            String method = site.frame.getMethodName();
            return method.startsWith("lock") ? "locks" : method.equals("unlock")
                    ? "unlocks" : "calls " + method + " on";
        }

        String verbAfterWait() {
            return isCondition() ? "wakes from await on" : verb();
        }

        Thread holder() {
            return isCondition() ? null : ownerOf(location.owner);
        }

        /** A thread that woke up before the lock is free would only park again. */
        void addTo(Step park) {
            park.add(new Step.Touch(park, location, true, location.gate != null));
        }
    }

    private static final class Entry extends Step {
        private final Section section;

        Entry(Section section, String verb) {
            super(section.site, verb);
            this.section = section;
        }

        @Override
        Thread holder() {
            return isMet() ? null : section.holder();
        }
    }

    private Sections() {}

    static void prepare() {
        ownerOf(new AbstractQueuedSynchronizer() {
            private static final long serialVersionUID = 1;
        });
    }

    private static long stateOf(Object sync) {
        return sync instanceof AbstractQueuedSynchronizer
                ? Memory.getInt(sync, Offsets.STATE)
                : Memory.getLong(sync, Offsets.LONG_STATE);
    }

    private static Thread ownerOf(Object sync) {
        return (Thread) Memory.getReference(sync, Offsets.OWNER);
    }

    /** The call that the thread is in, if that is taken as single steps. */
    static Section atomic(Actor me) {
        return me.section == null || me.section.location == null ? null : me.section;
    }

    /** On entry to a method, with the synchroniser behind it. */
    public static void enters(Object sync, int kind, int number) {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        Section section = new Section();
        String type = sync == null ? "" : sync.getClass().getName();
        section.isLock = type.startsWith("java.util.concurrent.locks.Reentrant");
        section.isQuiet =
                me.run.options.hasAtomicLocks && (section.isLock || (kind & IS_CONDITION) == 0 && sync != null);
        if (section.isQuiet && (kind & IS_PRIVATE) == 0 && (me.run.isWatching || me.run.isOver)) {
            section.kind = kind;
            section.site = Sites.get(number);
            section.location = me.location(sync, Location.SYNCHRONISER);
            boolean hasGate = type.endsWith("ReentrantLock$NonfairSync") || type.endsWith("CountDownLatch$Sync");
            if (hasGate && !me.run.facts.seesWaiting && section.location.gate == null) {
                section.location.gate = new Gate(sync);
            }
            begin(me, section, sync);
        }
        section.outer = me.section;
        me.section = section;
        me.quiet += section.isQuiet ? 1 : 0;
    }

    private static void begin(Actor me, Section section, Object sync) {
        Location location = section.location;
        int kind = section.kind;
        if ((kind & ASKS_FOR_QUEUE) != 0 && location.gate != null) {
            me.run.learn(Facts.SEES_WAITING, "");
        }
        me.unscheduled++;
        Step step = new Entry(section, me.run.options.explains ? section.verb() : "");
        me.unscheduled--;
        boolean isGated = (kind & WAITS) != 0 && location.gate != null && ownerOf(sync) != me.thread;
        step.add(new Step.Touch(step, location, (kind & WRITES) != 0 || (kind & WAITS) != 0 && !isGated, isGated));
        if ((kind & IS_INTERRUPTIBLE) != 0) {
            step.interruptible(me);
        }
        me.take(step);
        me.acquire(location);
        if (me.isWatched() && (kind & RELEASES) != 0) {
            me.release(location);
        }
        if (me.expired != null && (kind & WRITES) != 0) {
            Timeout.noteWrite(me, section.site);
        }
        if (me.isWatched() && (kind & IS_INTERRUPTIBLE) != 0) {
            me.spins.note(me.location(me.thread, Location.INTERRUPT), false);
        }
        section.stateBefore = stateOf(sync);
    }

    /** When that method ends. */
    public static void leaves() {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        Section section = me.section;
        me.section = section.outer;
        me.quiet -= section.isQuiet ? 1 : 0;
        if (section.location == null) {
            return;
        }
        boolean hasChanged = stateOf(section.location.owner) != section.stateBefore;
        if (section.isLock && hasChanged) {
            me.spins.change(section.location);
            me.spins.hold((section.kind & RELEASES) != 0 ? -1 : 1);
        } else {
            me.spins.note(section.location, hasChanged || section.isCondition());
        }
    }
}
