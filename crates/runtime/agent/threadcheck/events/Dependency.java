package threadcheck.events;

import java.util.Arrays;

/** That threads have waited for one lock at one site while they held certain others. */
final class Dependency {
    /** A cycle needs only one use that fits, so a few are enough. */
    private static final int MOST_USES = 8;

    /** These three have the wanted lock first, and then those that are held, the latest first. */
    final LockNode[] locks;
    final LockKind[] kinds;
    final int[] sites;
    private final int hash;
    /** The first use, and the latest others. */
    volatile Use[] uses = {};

    /** One thread's use of the dependency. */
    static final class Use {
        final Lineage.Segment segment;
        final StackTraceElement[] stack;

        Use(Lineage.Segment segment, StackTraceElement[] stack) {
            this.segment = segment;
            this.stack = stack;
        }
    }

    Dependency(LockNode wanted, LockKind kind, int site, Held held) {
        int count = 1;
        for (Held node = held; node != null; node = node.outer) {
            count++;
        }
        locks = new LockNode[count];
        kinds = new LockKind[count];
        sites = new int[count];
        locks[0] = wanted;
        kinds[0] = kind;
        sites[0] = site;
        int at = 1;
        for (Held node = held; node != null; node = node.outer, at++) {
            locks[at] = node.shadow.node(node.lock);
            kinds[at] = node.kind;
            sites[at] = node.site;
        }
        hash = hash(wanted, site, held);
    }

    static int hash(LockNode wanted, int site, Held held) {
        int hash = wanted.hash + site;
        for (Held node = held; node != null; node = node.outer) {
            hash = 31 * hash + node.shadow.node(node.lock).hash;
        }
        return hash ^ hash >>> 16;
    }

    boolean is(LockNode wanted, LockKind kind, int site, Held held) {
        int at = 1;
        for (Held node = held; node != null; node = node.outer, at++) {
            if (at == locks.length || locks[at] != node.shadow.node(node.lock) || kinds[at] != node.kind) {
                return false;
            }
        }
        return at == locks.length && locks[0] == wanted && kinds[0] == kind && sites[0] == site;
    }

    boolean isUsedIn(Lineage.Segment segment) {
        for (Use use : uses) {
            if (use.segment == segment) {
                return true;
            }
        }
        return false;
    }

    /** Call with the lock of {@link LockOrder}. */
    void add(Use use) {
        Use[] all = Arrays.copyOf(uses, Math.min(uses.length + 1, MOST_USES));
        if (uses.length == MOST_USES) {
            System.arraycopy(all, 2, all, 1, MOST_USES - 2);
        }
        all[all.length - 1] = use;
        uses = all;
    }

    /** Whether no later edge can make it part of a cycle that could still happen. */
    boolean isDead() {
        boolean isAnyHeldAlive = false;
        for (int at = 1; at < locks.length; at++) {
            isAnyHeldAlive |= locks[at].get() != null;
        }
        return !isAnyHeldAlive || locks[0].get() == null;
    }

    /** Whether a lock that both hold keeps two threads from being here at once. */
    boolean excludes(Dependency other) {
        for (int at = 1; at < locks.length; at++) {
            for (int otherAt = 1; otherAt < other.locks.length; otherAt++) {
                if (locks[at] == other.locks[otherAt] && kinds[at].excludes(other.kinds[otherAt])) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(Object other) {
        Dependency that = other instanceof Dependency ? (Dependency) other : null;
        return that != null
                && sites[0] == that.sites[0]
                && Arrays.equals(locks, that.locks)
                && Arrays.equals(kinds, that.kinds);
    }
}
