package threadcheck.events;

import java.util.Arrays;

/**
 * A vector clock that never changes: all that happens before a release. A thread that learns nothing
 * between two releases gives both the same array, and only its own clock differs.
 */
final class Stamp {
    /** It is past the end of every vector. */
    static final int NO_SLOT = Integer.MAX_VALUE;
    static final int[] NOTHING = {0};
    static final Stamp START = new Stamp(NOTHING, 0, 0);

    final int[] others;
    /**
     * The releasing thread's slot. Whoever has seen {@link #clock} there has seen the whole stamp.
     * Where that does not hold, it is {@link #NO_SLOT}, and {@link #others} has everything.
     */
    final int slot;
    final int clock;

    Stamp(int[] others, int slot, int clock) {
        this.others = others;
        this.slot = slot;
        this.clock = clock;
    }

    static Stamp of(int[] vector) {
        return new Stamp(vector, NO_SLOT, 0);
    }

    /** The maximum of both. It is {@code vector} itself if that has seen all of this stamp. */
    int[] addTo(int[] vector) {
        int[] joined = join(vector, others);
        if (slot == NO_SLOT || at(joined, slot) >= clock) {
            return joined;
        } else if (joined == vector || slot >= joined.length) {
            return with(joined, slot, clock);
        }
        joined[slot] = clock;
        return joined;
    }

    static int at(int[] vector, int slot) {
        return slot < vector.length ? vector[slot] : 0;
    }

    /** A copy that has at least this clock in this slot. */
    static int[] with(int[] vector, int slot, int clock) {
        int[] copy = Arrays.copyOf(vector, Math.max(vector.length, slot + 1));
        copy[slot] = Math.max(copy[slot], clock);
        return copy;
    }

    /** The maximum of both, which is either {@code vector} or a new array. */
    static int[] join(int[] vector, int[] other) {
        int first = 0;
        while (first < other.length && other[first] <= at(vector, first)) {
            first++;
        }
        if (first == other.length) {
            return vector;
        }
        int[] joined = Arrays.copyOf(vector, Math.max(vector.length, other.length));
        for (int slot = first; slot < other.length; slot++) {
            joined[slot] = Math.max(joined[slot], other[slot]);
        }
        return joined;
    }
}
