package threadcheck.events;

import java.util.ArrayList;
import java.util.List;

/** The hooks for the start and the end of a thread, and the list of those that are alive. */
public final class Threads {
    private static final Class<?> VIRTUAL = jdkClass("java.lang.VirtualThread");
    private static final Class<?> CARRIER = jdkClass("jdk.internal.misc.CarrierThread");
    private static final SpinLock LOCK = new SpinLock();
    private static Actor first;
    private static boolean hasVirtualThreads;

    private Threads() {}

    private static Class<?> jdkClass(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException absent) {
            return Void.class;
        }
    }

    static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL;
    }

    static Actor actorOf(Thread thread) {
        Shadow shadow = WeakTable.of(thread);
        if (shadow.extra != null) {
            return (Actor) shadow.extra;
        }
        Actor actor = new Actor(Actor.idOf(thread), shadow, Runner.found(thread));
        if (actor.id == 0) {
            actor.quiet++;
            return actor;
        }
        // Native code has made it, and may have been told to by any thread.
        actor.acquire(Slot.everything());
        return enlist(actor, thread);
    }

    private static Actor enlist(Actor actor, Thread thread) {
        // A carrier would pass what one virtual thread has seen on to the next.
        actor.quiet = CARRIER.isInstance(thread) ? 1 : 0;
        actor.shadow.extra = actor;
        LOCK.lock();
        actor.next = first;
        if (first != null) {
            first.previous = actor;
        }
        first = actor;
        LOCK.state = 0;
        return actor;
    }

    static List<Actor> holdingLocks() {
        List<Actor> found = new ArrayList<>();
        LOCK.lock();
        try {
            for (Actor actor = first; actor != null; actor = actor.next) {
                if (actor.locks.held != null) {
                    found.add(actor);
                }
            }
        } finally {
            LOCK.state = 0;
        }
        return found;
    }

    /** Before a thread is started. */
    public static void starting(Object started) {
        Thread thread = (Thread) started;
        Shadow shadow = WeakTable.of(thread);
        if (shadow.extra != null) {
            return;
        }
        Actor parent = Actor.current();
        boolean wasQuiet = parent.quiet > 0;
        parent.quiet++;
        try {
            if (isVirtual(thread) && !hasVirtualThreads) {
                hasVirtualThreads = true;
                // Java 21 shows an agent no class that is loaded while a virtual thread sets a timer.
                jdkClass("java.util.concurrent.FutureTask");
                jdkClass("java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask");
            }
            Actor child = new Actor(Actor.idOf(thread), shadow, Runner.started(thread));
            child.acquire(wasQuiet ? parent.soFar() : parent.release());
            child.lineage.follow(parent);
            parent.lineage.startsAnother();
            enlist(child, thread);
            if (!wasQuiet) {
                Detectors.catchUp();
            }
        } finally {
            parent.quiet--;
        }
    }

    /** The last thing that a platform thread does. */
    public static void ended() {
        end(Actor.current());
    }

    private static void end(Actor actor) {
        actor.end();
        actor.leaveCache();
        LOCK.lock();
        if (actor.next != null) {
            actor.next.previous = actor.previous;
        }
        if (actor.previous != null) {
            actor.previous.next = actor.next;
        } else if (first == actor) {
            first = actor.next;
        }
        actor.previous = null;
        actor.next = null;
        LOCK.state = 0;
    }

    /** Until {@link #hasActed}, what the current thread does counts as done by this virtual thread. */
    public static void actsFor(Object virtual) {
        Actor carrier = Actor.current();
        Actor actor = actorOf((Thread) virtual);
        actor.carrier = carrier;
        carrier.shadow.extra = actor;
        carrier.leaveCache();
    }

    /** The virtual thread has ended. */
    public static void hasActed() {
        Actor actor = Actor.current();
        if (actor.carrier != null) {
            actor.carrier.shadow.extra = actor.carrier;
            actor.carrier = null;
            end(actor);
        }
    }

    /** On entry to a {@code join} without a time limit. */
    public static void joins(Object other) {
        Shadow shadow = WeakTable.find(other);
        Actor.current().joining = shadow == null ? null : (Actor) shadow.extra;
    }

    /** When that ends. */
    public static void hasJoined() {
        Actor.current().joining = null;
    }

    /** The current thread has joined another, or asked whether that is alive. */
    public static void joined(Object other) {
        Actor actor = Actor.current();
        Shadow shadow = actor.quiet == 0 ? WeakTable.find(other) : null;
        if (shadow == null || shadow.extra == null) {
            return;
        }
        actor.quiet++;
        try {
            Actor asked = (Actor) shadow.extra;
            if (!((Thread) other).isAlive()) {
                actor.acquire(asked.soFar());
                actor.lineage.follow(asked);
            }
        } finally {
            actor.quiet--;
        }
    }

    /** All shutdown hooks have run. */
    public static void exiting() {
        Detectors.finish();
    }
}
