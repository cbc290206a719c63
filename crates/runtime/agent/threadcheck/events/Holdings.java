package threadcheck.events;

import java.util.Arrays;

/** The locks that one thread holds, and the one that it waits for. */
final class Holdings {
    /** A thread that takes all of many striped locks would otherwise cost the square of their number. */
    private static final int MOST_IN_ORDER = 32;
    private static final int MOST_LOCKS = 256;

    /** The latest first, or null. */
    Held held;
    /** The lock that the thread has asked for and not yet got, or null. */
    Object wanted;
    Shadow wantedShadow;
    LockKind wantedKind;
    int wantedSite;
    /** The site of the call of a {@code Lock} that is under way. */
    int callSite;
    /** The monitor that {@code wait} has released, until the thread's next event shows that it is back. */
    Held waitingOn;
    /** The latest monitor that has its shadow in the weak table, as hashing a locked object is slow. */
    private Shadow latest;
    /** The monitors of the synchronized methods that the thread is in. */
    private Object[] methods;
    private int methodCount;
    /** What {@link LockOrder} has been told lately, by its hash. */
    Dependency[] told;
    /** It counts the nestings of which that keeps only a sample. */
    int skipped;

    /** Null if the thread does not hold it so. */
    Held find(Object lock, LockKind kind) {
        Held node = held;
        while (node != null && (node.lock != lock || node.kind != kind)) {
            node = node.outer;
        }
        return node;
    }

    Shadow shadowOf(Object lock) {
        if (latest != null && latest.get() == lock) {
            return latest;
        }
        Shadow shadow = Shadow.of(lock);
        latest = shadow.hash == 0 ? latest : shadow;
        return shadow;
    }

    /** {@code couldWait} is false for {@code tryLock}. */
    void add(Actor actor, Object lock, Shadow shadow, LockKind kind, int site, boolean couldWait) {
        if (kind == LockKind.MONITOR) {
            takeMonitor(actor, shadow);
        } else if (held != null && held.depth >= MOST_LOCKS) {
            return;
        }
        boolean isNew = kind != LockKind.MONITOR && isFirstUseByMaker(shadow);
        if (held != null && held.depth < MOST_IN_ORDER && !isNew && couldWait && Detectors.locks) {
            LockOrder.add(actor, lock, shadow, kind, site);
        }
        held = new Held(lock, shadow, kind, site, held);
        actor.epoch = Word.NO_EPOCH;
    }

    /** A thread that takes a lock in the critical section in which it has made that cannot have to wait for it. */
    private boolean isFirstUseByMaker(Shadow shadow) {
        if (!(shadow.extra instanceof Held)) {
            return false;
        }
        Object heldWhenMade = shadow.extra;
        shadow.extra = null;
        Held node = held;
        while (node != null && node != heldWhenMade) {
            node = node.outer;
        }
        return node != null;
    }

    void remove(Actor actor, Held node) {
        held = held.without(node);
        node.lock = null;
        actor.epoch = Word.NO_EPOCH;
    }

    private static void takeMonitor(Actor actor, Shadow shadow) {
        learnFromMonitor(actor, shadow);
        shadow.monitor = actor;
    }

    /** If the last holder is still noted, it has left the monitor where no hook could come before that. */
    static void learnFromMonitor(Actor actor, Shadow shadow) {
        Object last = shadow.monitor;
        if (Detectors.races && last != actor) {
            actor.acquire(last instanceof Actor ? ((Actor) last).soFar() : (Stamp) last);
        }
    }

    /** Takes the monitor back after a {@code wait}, which so needs no hook for each way that it can end. */
    void settle(Actor actor) {
        Held back = waitingOn;
        if (back != null) {
            waitingOn = null;
            takeMonitor(actor, back.shadow);
        }
    }

    void enterMethod(Object monitor) {
        if (methods == null || methodCount == methods.length) {
            methods = methods == null ? new Object[4] : Arrays.copyOf(methods, 2 * methodCount);
        }
        methods[methodCount++] = monitor;
    }

    /** Returns the method's monitor, or null if its entry was not seen. */
    Object leaveMethod() {
        if (methodCount == 0) {
            return null;
        }
        Object monitor = methods[--methodCount];
        methods[methodCount] = null;
        return monitor;
    }
}
