package threadcheck.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.StampedLock;
import jdk.internal.vm.annotation.DontInline;
import threadcheck.runtime.Finding;

/**
 * Collects the order in which locks are taken. {@link Cycles} searches it when the JVM exits, and whenever it has
 * doubled, after which the dependencies of dead locks go.
 */
final class LockOrder {
    private static final int FIRST_SEARCH = 5_000;
    private static final int TOLD_BY_THREAD = 32;
    /** How many stacks are taken for one pair of sites. Further locks that meet there get the last of those. */
    private static final int STACKS_IN_OWN_CODE = 64;
    private static final int STACKS_ELSEWHERE = 8;
    /** Once this many locks or threads have met at one pair of sites, only a sample of the further ones is kept. */
    private static final int CROWD = 2_000;
    private static final int SAMPLED_ONE_IN = 251;

    private static volatile long[] crowded = {};
    private static final SpinLock LOCK = new SpinLock();
    private static final Map<Dependency, Dependency> ALL = new HashMap<>();
    private static final Map<Long, Stacks> STACKS = new HashMap<>();
    private static int searchAt = FIRST_SEARCH;
    private static boolean isSearching;

    /** Those of one pair of sites. */
    private static final class Stacks {
        long count;
        volatile StackTraceElement[] latest = {};
    }

    private LockOrder() {}

    /** The thread, which holds other locks, has waited for this one. */
    @DontInline
    static void add(Actor actor, Object lock, Shadow shadow, LockKind kind, int site) {
        Holdings locks = actor.locks;
        if (isAccepted(site) || isCrowded(site, locks.held.site) && ++locks.skipped % SAMPLED_ONE_IN != 0) {
            return;
        }
        for (Held held = locks.held; held != null; held = held.outer) {
            if (held.shadow == shadow && held.kind != LockKind.MONITOR && kind != LockKind.MONITOR) {
                // It has the other side of a read-write lock.
                return;
            }
        }
        add(actor, shadow.node(lock), kind, site, locks.held);
    }

    private static boolean isCrowded(int inner, int outer) {
        for (long sites : crowded) {
            if (sites == pair(inner, outer)) {
                return true;
            }
        }
        return false;
    }

    private static long pair(int inner, int outer) {
        return (long) inner << Word.SITE_BITS | outer;
    }

    /** The thread is about to wait on a monitor, which it has to take again while it holds later locks. */
    static void addWait(Actor actor, Held monitor) {
        Held others = null;
        for (Held held = actor.locks.held; held != null; held = held.outer) {
            others = held == monitor ? others : new Held(held.lock, held.shadow, held.kind, held.site, others);
        }
        add(actor, monitor.shadow.node(monitor.lock), LockKind.MONITOR, monitor.site, others);
    }

    private static void add(Actor actor, LockNode wanted, LockKind kind, int site, Held held) {
        Holdings locks = actor.locks;
        Lineage.Segment segment = actor.lineage.segment(actor);
        int position = Dependency.hash(wanted, site, held) & TOLD_BY_THREAD - 1;
        Dependency told = locks.told == null ? null : locks.told[position];
        if (told != null && told.is(wanted, kind, site, held) && told.isUsedIn(segment)) {
            return;
        }
        actor.quiet++;
        try {
            if (!dropsReleased(actor) && !isAccepted(held.site)) {
                locks.told = locks.told != null ? locks.told : new Dependency[TOLD_BY_THREAD];
                locks.told[position] = record(new Dependency(wanted, kind, site, held), segment);
            }
        } finally {
            actor.quiet--;
        }
    }

    private static boolean isAccepted(int site) {
        return site != Sites.UNKNOWN && Sites.get(site).isAccepted;
    }

    private static boolean isOwn(int site) {
        return site != Sites.UNKNOWN && Sites.get(site).isOwn;
    }

    /** A hook may have run out of stack, and another thread may release a {@code StampedLock}. */
    private static boolean dropsReleased(Actor actor) {
        for (Held held = actor.locks.held; held != null; held = held.outer) {
            boolean isReleased = held.kind == LockKind.MONITOR && !Thread.holdsLock(held.lock)
                    || held.kind == LockKind.STAMPED_WRITE && !((StampedLock) held.lock).isWriteLocked()
                    || held.kind == LockKind.STAMPED_READ && !((StampedLock) held.lock).isReadLocked();
            if (isReleased) {
                actor.locks.remove(actor, held);
                return true;
            }
        }
        return false;
    }

    private static Dependency record(Dependency fresh, Lineage.Segment segment) {
        int most = isOwn(fresh.sites[0]) || isOwn(fresh.sites[1]) ? STACKS_IN_OWN_CODE : STACKS_ELSEWHERE;
        Long sites = pair(fresh.sites[0], fresh.sites[1]);
        Dependency known;
        Stacks stacks;
        LOCK.lock();
        try {
            known = ALL.putIfAbsent(fresh, fresh);
            known = known != null ? known : fresh;
            if (known.isUsedIn(segment)) {
                return known;
            }
            stacks = STACKS.get(sites);
            if (stacks == null) {
                stacks = new Stacks();
                STACKS.put(sites, stacks);
            }
            if (++stacks.count == CROWD) {
                long[] more = Arrays.copyOf(crowded, crowded.length + 1);
                more[crowded.length] = sites;
                crowded = more;
            }
            if (stacks.count > most) {
                known.add(new Dependency.Use(segment, stacks.latest));
                stacks = null;
            }
        } finally {
            LOCK.state = 0;
        }
        if (stacks != null) {
            addWithStack(known, segment, stacks);
        }
        if (ALL.size() >= searchAt) {
            search(false);
        }
        return known;
    }

    private static void addWithStack(Dependency dependency, Lineage.Segment segment, Stacks stacks) {
        Dependency.Use use = new Dependency.Use(segment, Finding.withoutOurs(new Throwable()));
        stacks.latest = use.stack;
        LOCK.lock();
        try {
            dependency.add(use);
        } finally {
            LOCK.state = 0;
        }
    }

    /** Call on a quiet thread. Unless this is the last search, it does nothing while another is under way. */
    static void search(boolean isLast) {
        List<Dependency> all = begin();
        while (all == null && isLast) {
            Thread.yield();
            all = begin();
        }
        if (all == null) {
            return;
        }
        List<Dependency> dead = new ArrayList<>();
        try {
            for (Dependency dependency : all) {
                if (dependency.isDead()) {
                    dead.add(dependency);
                }
            }
            Cycles.search(all);
        } finally {
            isSearching = false;
            drop(dead);
        }
    }

    /** Null if another thread is searching. */
    private static List<Dependency> begin() {
        LOCK.lock();
        try {
            List<Dependency> all = isSearching ? null : new ArrayList<>(ALL.values());
            isSearching = true;
            return all;
        } finally {
            LOCK.state = 0;
        }
    }

    private static void drop(List<Dependency> dead) {
        LOCK.lock();
        try {
            for (Dependency dependency : dead) {
                ALL.remove(dependency);
            }
            searchAt = Math.max(FIRST_SEARCH, 2 * ALL.size());
        } finally {
            LOCK.state = 0;
        }
    }
}
