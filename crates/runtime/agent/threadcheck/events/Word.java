package threadcheck.events;

import jdk.internal.vm.annotation.ForceInline;

/**
 * One access in 64 bits: its thread's {@link Slot} (8), the clock of that slot (32), and its site (24).
 * The first two are its epoch. The word 0 stands for no access.
 */
final class Word {
    static final int SITE_BITS = 24;
    /** An epoch that no access has. */
    static final long NO_EPOCH = -1L << SITE_BITS;
    /** Stands for the last read if several threads have read, in no order. {@link Readers} has those. */
    static final long SHARED = NO_EPOCH << 1;

    private static final int SLOT_SHIFT = 56;

    private Word() {}

    static long epoch(int slot, int clock) {
        return (long) slot << SLOT_SHIFT | (long) clock << SITE_BITS;
    }

    @ForceInline
    static boolean isInEpoch(long word, long epoch) {
        return (word ^ epoch) >>> SITE_BITS == 0;
    }

    @ForceInline
    static int slot(long word) {
        return (int) (word >>> SLOT_SHIFT);
    }

    @ForceInline
    static int clock(long word) {
        return (int) (word >>> SITE_BITS);
    }

    static int site(long word) {
        return (int) word & (1 << SITE_BITS) - 1;
    }
}
