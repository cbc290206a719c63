package threadcheck.events;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * One part of the table of shadows, by the identity of their objects. Reading takes no lock. The shadows of
 * dead objects go when the part is full, or has grown by a quarter and a collection has happened.
 */
final class WeakTable extends SpinLock {
    private static final int PART_BITS = 6;
    private static final int SMALLEST = 64;
    static final WeakTable[] PARTS = new WeakTable[1 << PART_BITS];

    /** With this many shadows in a part, those of dead objects could fill the heap. */
    private static final long MANY = Runtime.getRuntime().maxMemory() / Shadow.BYTES / PARTS.length / 64;
    private static final int RESERVE_BYTES = (int) Math.min(Runtime.getRuntime().maxMemory() / 16, 16 << 20);
    /** The collector frees this before it gives up. That is the sign to sweep, and leaves the room for it. */
    private static volatile SoftReference<byte[]> reserve;

    static {
        for (int part = 0; part < PARTS.length; part++) {
            PARTS[part] = new WeakTable();
        }
    }

    /** A shadow never moves within one array, so that a reader cannot miss it. */
    volatile Shadow[] shadows = new Shadow[SMALLEST];
    private int count;
    private int sweepFrom;
    private int countAtLastLook;
    /** It is cleared by the next collection. */
    private WeakReference<Object> canary = new WeakReference<>(null);

    /** Null if it has none yet. */
    @ForceInline
    static Shadow find(Object object) {
        if (Header.lacksHash(object)) {
            return null;
        }
        int hash = System.identityHashCode(object);
        return PARTS[hash & PARTS.length - 1].find(object, hash);
    }

    @ForceInline
    static Shadow of(Object object) {
        int hash = System.identityHashCode(object);
        WeakTable part = PARTS[hash & PARTS.length - 1];
        Shadow known = part.find(object, hash);
        return known != null ? known : part.add(object, hash);
    }

    @ForceInline
    private Shadow find(Object object, int hash) {
        Shadow[] all = shadows;
        for (int at = hash >>> PART_BITS; ; at++) {
            Shadow shadow = all[at & all.length - 1];
            if (shadow == null || shadow.hash == hash && shadow.get() == object) {
                return shadow;
            }
        }
    }

    @DontInline
    private Shadow add(Object object, int hash) {
        SoftReference<byte[]> room = reserve;
        if (room != null && room.get() == null) {
            reserve = null;
            sweepAll(true);
        }
        Shadow shadow = new Shadow(object, hash);
        Header.hasBeenHashed(object, hash);
        lock();
        try {
            Shadow known = find(object, hash);
            if (known != null) {
                return known;
            } else if (2 * count >= shadows.length || count >= sweepFrom && canary.get() == null) {
                sweep();
            } else if (count > MANY && reserve == null) {
                reserve = new SoftReference<>(new byte[RESERVE_BYTES]);
            }
            put(shadows, shadow);
            count++;
            return shadow;
        } finally {
            state = 0;
        }
    }

    private static void put(Shadow[] all, Shadow shadow) {
        int at = shadow.hash >>> PART_BITS;
        while (all[at & all.length - 1] != null) {
            at++;
        }
        all[at & all.length - 1] = shadow;
    }

    private void sweep() {
        Shadow[] all = shadows;
        int alive = 0;
        for (Shadow shadow : all) {
            alive += shadow != null && shadow.get() != null ? 1 : 0;
        }
        // As many objects may come before the next collection as before this one.
        int wanted = Math.max(4 * alive, Math.min(all.length, 4 * count));
        Shadow[] kept = new Shadow[Math.max(SMALLEST, Integer.highestOneBit(Math.max(1, wanted - 1)) << 1)];
        for (Shadow shadow : all) {
            if (shadow != null && shadow.get() != null) {
                put(kept, shadow);
            }
        }
        canary = new WeakReference<>(new Object());
        count = alive;
        sweepFrom = alive + alive / 4 + 1;
        shadows = kept;
    }

    /** Frees what has been found dead. Unless that is urgent, it leaves the parts that are still growing. */
    static void sweepAll(boolean isUrgent) {
        boolean hasMany = false;
        for (WeakTable part : PARTS) {
            part.lock();
            try {
                if (isUrgent || part.canary.get() == null && part.count == part.countAtLastLook) {
                    part.sweep();
                }
                part.countAtLastLook = part.count;
                hasMany |= part.count > MANY / 2;
            } finally {
                part.state = 0;
            }
        }
        if (!hasMany) {
            reserve = null;
        }
    }
}
