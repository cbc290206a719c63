package threadcheck.scheduler;

import threadcheck.vm.Memory;

/**
 * Makes identity hash codes the same in every run. HotSpot keeps one in an object's header, and draws it when it is
 * first asked for. These hooks write one there just before, so all code sees the same value.
 */
public final class Identities {
    private static final long HASH_MASK = 0x7FFF_FFFFL;
    /** The low bits of the header of an object that is not locked. */
    private static final long LOCK_MASK = 7;
    private static final long UNLOCKED = 1;

    /** Where the hash code starts in a header. It stays 0 on a JVM whose headers are of another kind. */
    private static int shift;

    private Identities() {}

    static void findLayout() {
        Object probe = new Object();
        long before = Memory.getLong(probe, 0);
        int hash = System.identityHashCode(probe);
        long added = Memory.getLong(probe, 0) ^ before;
        for (int bits = 3; bits <= Integer.SIZE && (before & LOCK_MASK) == UNLOCKED; bits++) {
            if (added == (long) hash << bits) {
                shift = bits;
            }
        }
    }

    /** Before a call of {@code hashCode} or {@code identityHashCode}. */
    public static void willHash(Object object) {
        if (shift != 0 && object != null && !(object instanceof String)) {
            Actor me = Actor.current();
            if (me != null || object instanceof Class || object instanceof Enum) {
                of(me, object);
            }
        }
    }

    /** After that call. */
    public static void hashed(int result, Object object) {
        Actor me = Actor.current();
        if (me != null && me.isCalledByProgram() && object != null && !(object instanceof String)
                && result == of(me, object)) {
            me.run.assume(Assumption.IDENTITIES);
        }
    }

    static int of(Actor me, Object object) {
        long header = shift == 0 ? 0 : Memory.getLong(object, 0);
        int known = (int) (header >>> shift & HASH_MASK);
        if ((header & LOCK_MASK) != UNLOCKED) {
            return System.identityHashCode(object);
        } else if (known != 0) {
            return known;
        } else if (object instanceof Class || object instanceof Enum) {
            return give(object, header, lastingSeed(object));
        }
        return give(object, header, (long) me.number << 52 ^ (long) me.calls << 20 ^ me.hashesInCall++);
    }

    /** For the object with this number among those that a class's static fields lead to. */
    static void ofStatic(Object object, Class<?> root, int number) {
        long header = shift == 0 ? 0 : Memory.getLong(object, 0);
        if ((header & LOCK_MASK) == UNLOCKED && (header >>> shift & HASH_MASK) == 0) {
            boolean isLasting = object instanceof Class || object instanceof Enum;
            give(object, header, isLasting ? lastingSeed(object) : (long) nameHash(root) << 32 ^ number);
        }
    }

    private static int give(Object object, long header, long seed) {
        long hash = Math.max(1, Chance.mix(seed) & HASH_MASK);
        return Memory.swapLong(object, 0, header, header | hash << shift)
                ? (int) hash : System.identityHashCode(object);
    }

    /** A class and an enum constant outlive the schedule, so their codes must not depend on it. */
    private static long lastingSeed(Object object) {
        if (object instanceof Class) {
            return nameHash((Class<?>) object);
        }
        return 31L * nameHash(object.getClass()) + ((Enum<?>) object).ordinal() + 1;
    }

    /** The name of a hidden class ends in an address. */
    private static int nameHash(Class<?> type) {
        String name = type.getName();
        int end = name.indexOf('/');
        return (end < 0 ? name : name.substring(0, end)).hashCode();
    }
}
