package threadcheck.events;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import threadcheck.runtime.Finding;

/** Finds threads that wait for each other's locks now. One quiet thread asks it again and again. */
final class Deadlocks {
    /** The threads that held locks and were not running at the last look. */
    private Map<Actor, Stuck> earlier = new HashMap<>();

    /** A thread that waits, without a time limit, while it holds a lock or another joins it. */
    static final class Stuck {
        final Actor actor;
        final Thread thread;
        final Held held;
        final Object wanted;
        final Actor joining;
        final boolean isBlocked;
        /** The threads that it waits for. */
        final List<Actor> holders = new ArrayList<>();
        /** Whether it is only known to wait for one of those. Otherwise it waits for each. */
        boolean isGuess;
        /** What it waits for, or null if that is the end of a thread. */
        String lock = "a lock";

        Stuck(Actor actor, Thread thread, boolean isBlocked) {
            this.actor = actor;
            this.thread = thread;
            this.isBlocked = isBlocked;
            held = actor.locks.held;
            wanted = actor.locks.wanted;
            joining = actor.joining;
        }
    }

    /** The threads of one cycle in their order, or none. Each has held the same locks since the last look. */
    List<Stuck> find() {
        List<Actor> holding = Threads.holdingLocks();
        Map<Actor, Stuck> now = new HashMap<>();
        Map<Actor, Stuck> stuck = new LinkedHashMap<>();
        boolean wantsLock = false;
        for (Actor actor : withJoined(holding)) {
            Thread thread = (Thread) actor.shadow.get();
            Thread.State state = thread == null ? null : thread.getState();
            if (state == Thread.State.BLOCKED || state == Thread.State.WAITING) {
                Stuck found = new Stuck(actor, thread, state == Thread.State.BLOCKED);
                Stuck before = earlier.get(actor);
                now.put(actor, found);
                if (before != null && before.held == found.held && before.wanted == found.wanted
                        && before.joining == found.joining) {
                    stuck.put(actor, found);
                    wantsLock |= found.isBlocked || found.wanted != null;
                }
            }
        }
        earlier = now;
        if (!wantsLock) {
            return new ArrayList<>();
        }
        if (stuck.size() > 1) {
            askJvm(stuck);
        }
        for (Stuck one : stuck.values()) {
            findHolders(one, holding);
        }
        return cycle(stuck);
    }

    private static Set<Actor> withJoined(List<Actor> holding) {
        Set<Actor> all = new LinkedHashSet<>(holding);
        for (Actor actor : holding) {
            Actor joined = actor.joining;
            while (joined != null && all.add(joined)) {
                joined = joined.joining;
            }
        }
        return all;
    }

    /** The JVM knows what a platform thread waits for, also at a synchronized method or after {@code await}. */
    private static void askJvm(Map<Actor, Stuck> stuck) {
        Map<Long, Stuck> byId = new HashMap<>();
        for (Stuck one : stuck.values()) {
            if (!Threads.isVirtual(one.thread)) {
                byId.put(one.actor.id, one);
            }
        }
        long[] ids = new long[byId.size()];
        int count = 0;
        for (long id : byId.keySet()) {
            ids[count++] = id;
        }
        try {
            // With a frame to take, the JVM stops all threads, so the answers are of one moment.
            for (ThreadInfo info : ManagementFactory.getThreadMXBean().getThreadInfo(ids, 1)) {
                Stuck owner = info == null ? null : byId.get(info.getLockOwnerId());
                if (owner != null && isAskingForLock(info)) {
                    byId.get(info.getThreadId()).holders.add(owner.actor);
                    byId.get(info.getThreadId()).lock = "a lock of the class " + info.getLockInfo().getClassName();
                }
            }
        } catch (LinkageError | SecurityException withoutManagement) {
            // The hooks know enough for most cases.
        }
    }

    /** A thread in {@code Object.wait} names a monitor too. */
    private static boolean isAskingForLock(ThreadInfo info) {
        StackTraceElement[] stack = info.getStackTrace();
        boolean isParked = stack.length > 0 && stack[0].getMethodName().equals("park");
        Thread.State state = info.getThreadState();
        return state == Thread.State.BLOCKED || state == Thread.State.WAITING && isParked;
    }

    private static void findHolders(Stuck one, List<Actor> holding) {
        if (one.joining != null && !one.isBlocked) {
            one.holders.add(one.joining);
            one.lock = null;
            return;
        }
        Holdings locks = one.actor.locks;
        StackTraceElement[] stack = one.wanted == null && one.isBlocked && one.holders.isEmpty()
                && Threads.isVirtual(one.thread) ? one.thread.getStackTrace() : new StackTraceElement[0];
        if (one.wanted == null && stack.length == 0) {
            return;
        }
        one.isGuess = one.wanted == null;
        for (Actor other : holding) {
            for (Held held = other.locks.held; held != null; held = held.outer) {
                boolean isIt = one.isGuess
                        ? other != one.actor && isMonitorFor(held, stack[0])
                        : held.lock == one.wanted && keepsOut(held, locks.wantedKind, other == one.actor);
                if (isIt && (other.locks.waitingOn == null || other.locks.waitingOn.shadow != held.shadow)) {
                    one.holders.add(other);
                    one.lock = (one.isGuess ? held.kind : locks.wantedKind).describe(held.type, 0);
                }
            }
        }
    }

    private static boolean keepsOut(Held held, LockKind wanted, boolean isSameThread) {
        if (isSameThread) {
            return held.kind == LockKind.READ && wanted == LockKind.WRITE;
        }
        return (held.kind == LockKind.MONITOR) == (wanted == LockKind.MONITOR) && held.kind.excludes(wanted);
    }

    /** Whether a synchronized method with this frame could need the monitor. */
    private static boolean isMonitorFor(Held held, StackTraceElement frame) {
        Object lock = held.lock;
        if (lock == null || held.kind != LockKind.MONITOR) {
            return false;
        }
        Class<?> type = held.isClass ? (Class<?>) lock : lock.getClass();
        while (type != null && !type.getName().equals(frame.getClassName())) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    /** Takes away each thread that waits for one that may go on. */
    private static List<Stuck> cycle(Map<Actor, Stuck> stuck) {
        for (boolean hasChanged = true; hasChanged; ) {
            hasChanged = false;
            for (Iterator<Stuck> all = stuck.values().iterator(); all.hasNext(); ) {
                Stuck one = all.next();
                boolean hasLost = one.holders.retainAll(stuck.keySet());
                if (one.holders.isEmpty() || hasLost && one.isGuess || one.actor.locks.held != one.held) {
                    all.remove();
                    hasChanged = true;
                }
            }
        }
        List<Stuck> path = new ArrayList<>();
        Stuck next = stuck.isEmpty() ? null : stuck.values().iterator().next();
        for (; next != null && !path.contains(next); next = stuck.get(next.holders.get(0))) {
            path.add(next);
        }
        return next == null ? path : path.subList(path.indexOf(next), path.size());
    }

    static void report(List<Stuck> cycle) {
        Finding finding = new Finding("deadlock");
        Set<String> methods = new TreeSet<>();
        for (int at = 0; at < cycle.size(); at++) {
            Stuck one = cycle.get(at);
            StackTraceElement[] stack = one.thread.getStackTrace();
            StackTraceElement place = Finding.nearestOfProgram(stack);
            if (place != null) {
                finding.addPlace(place);
                methods.add(Finding.method(place));
            }
            Runner runner = one.actor.runner.renamed(one.thread.getName());
            Thread next = cycle.get((at + 1) % cycle.size()).thread;
            Runner other = one.actor.runner.renamed(next.getName());
            String awaited = one.lock == null ? "the end of " + other : one.lock + ", which " + other + " holds,";
            finding.add(runner + " waits for " + awaited + " and holds " + Held.describe(one.held));
            finding.addStack(stack);
            finding.add(runner.origin());
        }
        String deadlock = "deadlock of " + cycle.size() + (cycle.size() == 1 ? " thread" : " threads");
        finding.isUrgent = true;
        finding.publish("", deadlock, deadlock + " in " + String.join(" and ", methods));
    }
}
