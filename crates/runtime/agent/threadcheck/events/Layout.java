package threadcheck.events;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/** What is known of one class, above all where the fields are that it has gained. It does not keep the class alive. */
final class Layout {
    /** The crate {@code events} adds the fields with these names. */
    static final String PREFIX = Memory.ADDED_FIELDS;
    private static final String LAST_WRITE = PREFIX + "write";
    private static final String LAST_READ = PREFIX + "read";
    private static final String READERS = PREFIX + "readers";
    private static final String SHADOW = PREFIX + "shadow";

    /** Null for {@code Object} and an interface. */
    final Layout above;
    /** That of the highest class that has such a field. */
    final int shadowOffset;
    /** These three are about the fields that the class declares itself. */
    final int readersOffset;
    final int[] writeOffsets;
    final int[] readOffsets;
    final UnguardedType unguarded;
    /** All that happened until its initialiser returned, or null. */
    volatile Stamp initialised;
    volatile boolean isInitialising;

    private Layout(Class<?> type) {
        above = type.getSuperclass() == null ? null : of(type.getSuperclass());
        boolean mayHaveFields = !type.isArray() && !type.isInterface() && type.getClassLoader() != null;
        boolean hasShadow = above != null && above.shadowOffset != Memory.ABSENT;
        shadowOffset = hasShadow ? above.shadowOffset : mayHaveFields ? Memory.offset(type, SHADOW) : Memory.ABSENT;
        readersOffset = mayHaveFields ? Memory.offset(type, READERS) : Memory.ABSENT;
        writeOffsets = readersOffset == Memory.ABSENT ? new int[0] : offsets(type, LAST_WRITE);
        readOffsets = readersOffset == Memory.ABSENT ? writeOffsets : offsets(type, LAST_READ);
        unguarded = UnguardedType.of(type, above == null ? null : above.unguarded);
    }

    private static int[] offsets(Class<?> type, String name) {
        int[] found = new int[8];
        for (int count = 0; ; count++) {
            int offset = Memory.offset(type, name + count);
            if (offset == Memory.ABSENT) {
                return Arrays.copyOf(found, count);
            }
            found = count < found.length ? found : Arrays.copyOf(found, 2 * count);
            found[count] = offset;
        }
    }

    @ForceInline
    static Layout of(Class<?> type) {
        Shadow shadow = WeakTable.of(type);
        Object known = shadow.extra;
        return known != null ? (Layout) known : find(type, shadow);
    }

    @DontInline
    private static Layout find(Class<?> type, Shadow shadow) {
        Actor actor = Actor.current();
        actor.quiet++;
        try {
            return (Layout) shadow.setExtra(new Layout(type));
        } finally {
            actor.quiet--;
        }
    }

    /** Makes an object that no other thread has yet look unused. */
    void clear(Object object) {
        clearReference(object, shadowOffset);
        for (Layout layout = this; layout != null; layout = layout.above) {
            clearReference(object, layout.readersOffset);
            for (int field = 0; field < layout.writeOffsets.length; field++) {
                Memory.putLong(object, layout.writeOffsets[field], 0);
                Memory.putLong(object, layout.readOffsets[field], 0);
            }
        }
    }

    private static void clearReference(Object object, int offset) {
        Object old = offset == Memory.ABSENT ? null : Memory.getReference(object, offset);
        if (old != null) {
            Memory.swapReference(object, offset, old, null);
        }
    }
}
