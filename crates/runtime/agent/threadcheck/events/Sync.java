package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import threadcheck.vm.Memory;

/**
 * The hooks for all that orders threads without a monitor. A release is told before it happens and an acquire
 * after, so the detector may see more order than there was, and never less.
 */
public final class Sync {
    /** The offset of the variable that stands for a thread's interrupts, where no field can be. */
    private static final int INTERRUPTS = 1;
    /** Memory outside the heap has no object to die with, so its addresses share a few variables. */
    private static final int ADDRESS_MASK = (1 << 16) - 1;
    private static final Shadow OUTSIDE_HEAP = new Shadow(null, 0);
    /** Which socket or pipe leads to which is not known, so all count as one. */
    private static final Variable NETWORK = new Variable(0, null);
    private static final Variable FENCES = new Variable(0, null);

    private Sync() {}

    private static void acquire(Actor actor, Shadow shadow, int offset) {
        Variable variable = shadow == null ? null : shadow.findVariable(offset);
        if (variable != null) {
            actor.acquire(variable.released);
        }
    }

    private static void acquire(Variable variable) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            actor.acquire(variable.released);
        }
    }

    private static void release(Variable variable) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            variable.release(actor);
        }
    }

    /** After a volatile {@code getfield}. The site's facts are the offset of the field, over that of the shadow. */
    @DontInline
    public static void readField(Object object, int site) {
        Actor actor = Actor.current();
        if (actor.quiet != 0) {
            return;
        }
        long facts = Sites.facts[site] != 0 ? Sites.facts[site] : learn(object, site);
        Shadow shadow = (int) facts == Memory.ABSENT
                ? Shadow.find(object)
                : (Shadow) Memory.getReference(object, (int) facts);
        acquire(actor, shadow, (int) (facts >> 32));
    }

    @DontInline
    private static long learn(Object object, int site) {
        Target target = Sites.get(site).target(object);
        long facts = (long) target.offset << 32 | target.layout.shadowOffset;
        Sites.facts[site] = facts;
        return facts;
    }

    /** Before a volatile {@code putfield}, which may be about to throw. */
    @DontInline
    public static void writesField(Object object, int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && object != null) {
            Target target = Sites.get(site).target(object);
            target.shadowOf(object).variable(target.offset).release(actor);
        }
    }

    /** After a volatile {@code getstatic}. */
    @DontInline
    public static void readStatic(int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            Target target = Sites.get(site).target(null);
            actor.acquire(target.layout.initialised);
            actor.acquire(target.variable.released);
        }
    }

    /** Before a volatile {@code putstatic}. */
    @DontInline
    public static void writesStatic(int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            Sites.get(site).target(null).variable.release(actor);
        }
    }

    /** After {@code aaload}, where that synchronises. */
    @DontInline
    public static void readElement(Object array, int index) {
        acquires(array, Memory.FIRST_REFERENCE + Memory.REFERENCE_SIZE * index);
    }

    /** Before {@code aastore}, where that synchronises. */
    @DontInline
    public static void writesElement(Object array, int index) {
        releases(array, Memory.FIRST_REFERENCE + Memory.REFERENCE_SIZE * index);
    }

    private static Variable variable(Object base, long offset) {
        return base == null
                ? OUTSIDE_HEAP.variable((int) offset & ADDRESS_MASK)
                : Shadow.of(base).variable((int) offset);
    }

    /** After a read through {@code Unsafe}. */
    @DontInline
    public static void acquires(Object base, long offset) {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && base == null) {
            acquire(actor, OUTSIDE_HEAP, (int) offset & ADDRESS_MASK);
        } else if (actor.quiet == 0) {
            acquire(actor, Shadow.find(base), (int) offset);
        }
    }

    /** Before a write through {@code Unsafe}. */
    @DontInline
    public static void releases(Object base, long offset) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            variable(base, offset).release(actor);
        }
    }

    /** Before an opaque write of a number, which orders nothing unless a fence has come before it. */
    @DontInline
    public static void releasesIfFenced(Object base, long offset) {
        if (Actor.current().hasFenced) {
            releases(base, offset);
        }
    }

    /** Before an atomic update, which counts as a write even if it fails. */
    @DontInline
    public static void updates(Object base, long offset) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            Variable variable = variable(base, offset);
            actor.acquire(variable.released);
            variable.release(actor);
            actor.updating = variable;
        }
    }

    /** After it. Another thread may have come between. */
    @DontInline
    public static void updated() {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && actor.updating != null) {
            actor.acquire(actor.updating.released);
        }
    }

    /** Before a fence that keeps earlier accesses before later writes. */
    @DontInline
    public static void releaseFence() {
        Actor.current().hasFenced = true;
        release(FENCES);
    }

    /** After a fence that keeps earlier reads before later accesses. */
    @DontInline
    public static void acquireFence() {
        acquire(FENCES);
    }

    /** Before data may leave through a socket or a pipe. */
    @DontInline
    public static void sends() {
        release(NETWORK);
    }

    /** After data, or its end, may have come. */
    @DontInline
    public static void received() {
        acquire(NETWORK);
    }

    /** Before a thread is interrupted. */
    @DontInline
    public static void interrupts(Object thread) {
        release(WeakTable.of(thread).variable(INTERRUPTS));
    }

    /** The current thread has been interrupted. */
    @DontInline
    public static void askedIfInterrupted() {
        askedIfInterrupted(true, Thread.currentThread());
    }

    /** With the answer for the current thread. */
    @DontInline
    public static void askedIfInterrupted(boolean isInterrupted) {
        askedIfInterrupted(isInterrupted, Thread.currentThread());
    }

    /** With the answer for any thread. */
    @DontInline
    public static void askedIfInterrupted(boolean isInterrupted, Object thread) {
        if (isInterrupted) {
            // A virtual thread learns of it while it is quiet.
            Actor.current().acquire(WeakTable.of(thread).variable(INTERRUPTS).released);
        }
    }

    /** What the current thread does next comes after all that any thread has done. */
    @DontInline
    public static void followsAll() {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            actor.acquire(Slot.everything());
        }
    }

    /** With what a reference queue has given, which may be null. */
    @DontInline
    public static void dequeued(Object reference) {
        if (reference != null) {
            followsAll();
        }
    }

    /** With the stamp of a {@code StampedLock}, which is 0 if the attempt has failed. */
    @DontInline
    public static void readsOptimistically(long stamp) {
        Actor.current().readsOptimistically = stamp != 0;
    }

    /** The optimistic reads are over. */
    @DontInline
    public static void validates() {
        Actor.current().readsOptimistically = false;
    }
}
