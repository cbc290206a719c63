package threadcheck.runtime;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * The objects that a protocol has seen, by identity and weakly. Only {@link #find} may run without
 * the tracker's lock: an entry never moves within one array, so it sees all that happened before it.
 */
final class Identities {
    private static final int SMALLEST = 64;
    private static final Identity REMOVED = nobody();

    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private volatile Identity[] slots = new Identity[SMALLEST];
    private int live;
    /** Slots that are live or removed. */
    private int used;

    /** Stands for one object. */
    static final class Identity extends WeakReference<Object> {
        private final int hash;
        /** The runs that have bound it. */
        Runs runs;
        /** How often those runs bind it. */
        int uses;
        /** Whether an exclusion names it. It then has to stay the one identity of its object. */
        boolean isExcluded;
        private boolean isListed;

        private Identity(Object object, ReferenceQueue<Object> queue, int hash) {
            super(object, queue);
            this.hash = hash;
        }
    }

    /** One that stands for no object. */
    static Identity nobody() {
        return new Identity(null, null, 0);
    }

    Identity find(Object object) {
        if (live == 0) {
            return null;
        }
        Identity[] all = slots;
        int hash = System.identityHashCode(object);
        for (int at = hash; ; at++) {
            Identity entry = all[at & all.length - 1];
            if (entry == null || entry.hash == hash && entry.get() == object) {
                return entry;
            }
        }
    }

    Identity findOrAdd(Object object) {
        Identity entry = find(object);
        if (entry == null) {
            if (++used > slots.length / 2) {
                rebuild();
            }
            entry = new Identity(object, collected, System.identityHashCode(object));
            slots[slotOf(slots, entry.hash, null)] = entry;
            entry.isListed = true;
            live++;
        }
        return entry;
    }

    /** Forgets one object that has been collected, and returns it, or null. */
    Identity poll() {
        Identity entry = (Identity) collected.poll();
        if (entry != null) {
            remove(entry);
        }
        return entry;
    }

    void remove(Identity entry) {
        if (!entry.isListed) {
            return;
        }
        entry.isListed = false;
        live--;
        Identity[] all = slots;
        int at = slotOf(all, entry.hash, entry);
        // No search has to pass a slot that an empty one follows.
        boolean isLast = all[at + 1 & all.length - 1] == null;
        all[at] = isLast ? null : REMOVED;
        used -= isLast ? 1 : 0;
    }

    private static int slotOf(Identity[] all, int hash, Identity wanted) {
        int at = hash & all.length - 1;
        while (all[at] != wanted) {
            at = at + 1 & all.length - 1;
        }
        return at;
    }

    private void rebuild() {
        Identity[] all = new Identity[Math.max(SMALLEST, 8 * Integer.highestOneBit(live))];
        for (Identity entry : slots) {
            if (entry != null && entry != REMOVED) {
                all[slotOf(all, entry.hash, null)] = entry;
            }
        }
        used = live + 1;
        slots = all;
    }
}
