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
            live++;
        }
        return entry;
    }

    /** Forgets one object that has been collected, and returns it, or null. */
    Identity poll() {
        Identity entry = (Identity) collected.poll();
        if (entry != null) {
            slots[slotOf(slots, entry.hash, entry)] = REMOVED;
            live--;
        }
        return entry;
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
