package threadcheck.events;

import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * Tells from HotSpot's mark word that an object has no identity hash yet, and so is not in the
 * {@link WeakTable}. Giving an object its hash takes a call into the JVM, which most objects never need.
 */
final class Header {
    /** The two bits that say that it is not locked, and those that hold a part of the hash in every version. */
    private static final long STATE_AND_HASH = 0x7F_FFFF_F803L;
    private static final long UNLOCKED_WITHOUT_HASH = 1;
    private static final long IMPOSSIBLE = -1;

    /** What those bits are in an object that has no hash. */
    private static long unhashed = isLaidOutSo() ? UNLOCKED_WITHOUT_HASH : IMPOSSIBLE;

    private Header() {}

    private static boolean isLaidOutSo() {
        Object object = new Object();
        boolean looksNew = bits(object) == UNLOCKED_WITHOUT_HASH;
        return looksNew && System.identityHashCode(object) != 0 && bits(object) != UNLOCKED_WITHOUT_HASH;
    }

    @ForceInline
    private static long bits(Object object) {
        return Memory.getLong(object, 0) & STATE_AND_HASH;
    }

    /** It may say false though the object has none. */
    @ForceInline
    static boolean lacksHash(Object object) {
        return bits(object) == unhashed;
    }

    /** One hash in 2^28 has none of those bits set, and then the test is given up. */
    static void hasBeenHashed(Object object, int hash) {
        if ((hash & 0x7FFF_FFF8) == 0 || (hash & 0x0FFF_FFFF) == 0 || lacksHash(object)) {
            unhashed = IMPOSSIBLE;
        }
    }
}
