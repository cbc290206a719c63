package threadcheck.scheduler;

import threadcheck.vm.Memory;

/** The hooks before the calls of {@code Unsafe}, in which {@code VarHandle}s, atomics and field updaters end. */
public final class RawAccess {
    /** The bits of the kind that a row of the table passes. */
    private static final int WRITES = 1;
    private static final int IS_VOLATILE = 2;

    /** Where the elements of each kind of array lie. */
    private static final class Layout {
        static final Class<?>[] TYPES = {
            int[].class, long[].class, byte[].class, boolean[].class, char[].class, short[].class, float[].class,
            double[].class,
        };
        static final long[] FIRST = new long[TYPES.length];
        static final int[] SIZE = {4, 8, 1, 1, 2, 2, 4, 8};

        static {
            String[] names = {"INT", "LONG", "BYTE", "BOOLEAN", "CHAR", "SHORT", "FLOAT", "DOUBLE"};
            for (int at = 0; at < names.length; at++) {
                FIRST[at] = Memory.constant("ARRAY_" + names[at] + "_BASE_OFFSET");
            }
        }
    }

    /** A compare-and-set, which only reads if it is about to fail. */
    private static final class Swap extends Step {
        private final Object base;
        private final long offset;
        private final Object reference;
        private final long number;
        /** The size of the number in bytes, or 0 for a reference. */
        private final int size;

        Swap(Site site, Object base, long offset, Object reference, long number, int size) {
            super(site, "updates");
            this.base = base;
            this.offset = offset;
            this.reference = reference;
            this.number = number;
            this.size = size;
        }

        @Override
        void refresh() {
            touches.writes = size == 0
                    ? Memory.getReference(base, offset) == reference
                    : number == (size == Long.BYTES ? Memory.getLong(base, offset) : Memory.getInt(base, offset));
        }
    }

    private RawAccess() {}

    static void prepare() {
        Layout.TYPES.clone();
    }

    /** Before a read or a write. */
    public static void uses(Object base, long offset, int kind, int number) {
        Actor me = Actor.watched();
        if (me != null) {
            Site site = Sites.get(number);
            // A wide access to an array of bytes covers several elements.
            int width = base instanceof byte[] ? widthOf(site.member) : 1;
            for (int at = 0; at < width; at++) {
                Access.use(me, site, location(me, base, offset + at), (kind & WRITES) != 0, (kind & IS_VOLATILE) != 0);
            }
        }
    }

    private static int widthOf(String method) {
        if (method.contains("Long") || method.contains("Double")) {
            return Long.BYTES;
        } else if (method.contains("Int") || method.contains("Float")) {
            return Integer.BYTES;
        }
        return method.contains("Short") || method.contains("Char") ? Short.BYTES : 1;
    }

    /** Before an access that reads and always writes. */
    public static void updates(Object base, long offset, int number) {
        Actor me = Actor.watched();
        if (me != null) {
            update(me, new Step(Sites.get(number), "updates"), location(me, base, offset));
        }
    }

    /** Before a compare-and-set. */
    public static void swaps(Object base, long offset, Object expected, int number) {
        swap(base, offset, expected, 0, 0, number);
    }

    /** Before a compare-and-set. */
    public static void swaps(Object base, long offset, int expected, int number) {
        swap(base, offset, null, expected, Integer.BYTES, number);
    }

    /** Before a compare-and-set. */
    public static void swaps(Object base, long offset, long expected, int number) {
        swap(base, offset, null, expected, Long.BYTES, number);
    }

    private static void swap(Object base, long offset, Object reference, long expected, int size, int number) {
        Actor me = Actor.watched();
        if (me != null) {
            update(me, new Swap(Sites.get(number), base, offset, reference, expected, size),
                    location(me, base, offset));
        }
    }

    private static void update(Actor me, Step step, Location location) {
        me.take(step.on(location, true));
        me.acquire(location);
        Access.finish(me, step.site, location, step.touches.writes, true, true);
    }

    /** Memory outside the heap has no object. */
    private static Location location(Actor me, Object base, long offset) {
        if (base instanceof Object[]) {
            return me.location(base, (offset - Memory.FIRST_REFERENCE) / Memory.REFERENCE_SIZE);
        }
        for (int at = 0; base != null && base.getClass().isArray(); at++) {
            if (base.getClass() == Layout.TYPES[at]) {
                return me.location(base, (offset - Layout.FIRST[at]) / Layout.SIZE[at]);
            }
        }
        return me.location(base == null ? Memory.class : base, offset);
    }
}
