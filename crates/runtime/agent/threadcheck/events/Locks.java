package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;

/** The hooks for monitors and {@code Lock}s. A {@code kind} is the ordinal of a {@link LockKind}. */
public final class Locks {
    private Locks() {}

    /** Before {@code monitorenter}, which may be about to throw. {@link #got} follows it. */
    @DontInline
    public static void enters(Object monitor, int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && monitor != null) {
            ask(actor, monitor, LockKind.MONITOR, site);
        }
    }

    /** When the constructor of a {@code Lock} returns. */
    @DontInline
    public static void made(Object lock) {
        Actor actor = Actor.current();
        if (actor.quiet == 0 && actor.locks.held != null) {
            Shadow.of(lock).extra = actor.locks.held;
        }
    }

    /** Before a call that takes a {@code Lock}. */
    @DontInline
    public static void calls(int site) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            actor.locks.callSite = site;
        }
    }

    /** On entry to a method that waits for a {@code Lock}. */
    @DontInline
    public static void asks(Object lock, int kind) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            ask(actor, lock, LockKind.ALL[kind], actor.locks.callSite);
            actor.locks.callSite = Sites.UNKNOWN;
        }
    }

    private static void ask(Actor actor, Object lock, LockKind kind, int site) {
        Holdings locks = actor.locks;
        locks.settle(actor);
        Held known = locks.find(lock, kind);
        locks.wantedShadow = known != null ? known.shadow : locks.shadowOf(lock);
        locks.wantedKind = kind;
        locks.wantedSite = site;
        locks.wanted = lock;
    }

    /** The thread has the lock that it has asked for. */
    @DontInline
    public static void got() {
        Actor actor = Actor.current();
        Holdings locks = actor.locks;
        Object lock = locks.wanted;
        if (actor.quiet == 0 && lock != null) {
            locks.wanted = null;
            if (!isHeldAgain(locks, lock, locks.wantedKind)) {
                locks.add(actor, lock, locks.wantedShadow, locks.wantedKind, locks.wantedSite, true);
            }
        }
    }

    /** It has been interrupted. */
    @DontInline
    public static void gaveUp() {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            actor.locks.wanted = null;
        }
    }

    private static boolean isHeldAgain(Holdings locks, Object lock, LockKind kind) {
        Held known = locks.find(lock, kind);
        if (known != null) {
            known.count++;
        }
        return known != null;
    }

    /** When {@code tryLock} returns. */
    @DontInline
    public static void tried(boolean isLocked, Object lock, int kind) {
        Actor actor = Actor.current();
        Holdings locks = actor.locks;
        if (actor.quiet == 0) {
            if (isLocked && !isHeldAgain(locks, lock, LockKind.ALL[kind])) {
                locks.add(actor, lock, locks.shadowOf(lock), LockKind.ALL[kind], locks.callSite, false);
            }
            locks.callSite = Sites.UNKNOWN;
        }
    }

    /** When {@code unlock} returns. */
    @DontInline
    public static void unlocked(Object lock, int kind) {
        Actor actor = Actor.current();
        Held held = actor.quiet == 0 ? actor.locks.find(lock, LockKind.ALL[kind]) : null;
        if (held != null && --held.count == 0) {
            actor.locks.remove(actor, held);
        }
    }

    /** When a {@code StampedLock} may have been released, in either mode. */
    @DontInline
    public static void unlockedStamped(Object lock) {
        unlocked(lock, LockKind.STAMPED_WRITE.ordinal());
        unlocked(lock, LockKind.STAMPED_READ.ordinal());
    }

    /** On entry to a synchronized method, whose monitor the thread has already. */
    @DontInline
    public static void enteredMethod(Object monitor, int site) {
        Actor actor = Actor.current();
        Holdings locks = actor.locks;
        if (actor.quiet == 0) {
            locks.settle(actor);
            if (!isHeldAgain(locks, monitor, LockKind.MONITOR)) {
                locks.add(actor, monitor, locks.shadowOf(monitor), LockKind.MONITOR, site, true);
            }
            locks.enterMethod(monitor);
        }
    }

    /** The same for a static method. */
    @DontInline
    public static void enteredStaticMethod(int site) {
        if (Actor.current().quiet == 0) {
            Target target = Sites.get(site).target(null);
            Object type = target.type.get();
            enteredMethod(type != null ? type : target, site);
        }
    }

    /** Before a synchronized method returns or throws. */
    @DontInline
    public static void leavesMethod() {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            exit(actor, actor.locks.leaveMethod());
        }
    }

    /** Before {@code monitorexit}. */
    @DontInline
    public static void exits(Object monitor) {
        Actor actor = Actor.current();
        if (actor.quiet == 0) {
            exit(actor, monitor);
        }
    }

    private static void exit(Actor actor, Object monitor) {
        Held held = actor.locks.find(monitor, LockKind.MONITOR);
        if (held == null) {
            return;
        } else if (held.count > 1) {
            held.count--;
            return;
        }
        actor.locks.settle(actor);
        held.shadow.monitor = Detectors.races ? actor.release() : null;
        actor.locks.remove(actor, held);
    }

    /** After a {@code monitorexit} that no hook can come before. Another thread may have the monitor by now. */
    @DontInline
    public static void exited(Object monitor) {
        Actor actor = Actor.current();
        Holdings locks = actor.locks;
        Held held = actor.quiet == 0 ? locks.find(monitor, LockKind.MONITOR) : null;
        if (held == null || --held.count > 0) {
            return;
        } else if (locks.waitingOn != null && locks.waitingOn.shadow == held.shadow) {
            locks.waitingOn = null;
            Holdings.learnFromMonitor(actor, held.shadow);
        }
        locks.remove(actor, held);
        held.shadow.swapMonitor(actor, actor.release());
    }

    /** Before {@code Object.wait}. */
    @DontInline
    public static void waits(Object monitor) {
        Actor actor = Actor.current();
        Holdings locks = actor.locks;
        Held held = actor.quiet == 0 ? locks.find(monitor, LockKind.MONITOR) : null;
        if (held != null) {
            if (held != locks.held && Detectors.locks) {
                LockOrder.addWait(actor, held);
            }
            held.shadow.monitor = actor.release();
            actor.epoch = Word.NO_EPOCH;
            locks.waitingOn = held;
        }
    }
}
