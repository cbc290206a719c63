package threadcheck.scheduler;

import java.util.Arrays;

/** Vector clocks, with a count for each thread. None is ever changed. */
final class Clocks {
    static final int[] ZERO = {};

    private Clocks() {}

    static int get(int[] clock, int thread) {
        return thread < clock.length ? clock[thread] : 0;
    }

    static int[] with(int[] clock, int thread, int count) {
        int[] result = Arrays.copyOf(clock, Math.max(clock.length, thread + 1));
        result[thread] = count;
        return result;
    }

    static int[] join(int[] first, int[] second) {
        int[] result = first;
        for (int thread = second.length - 1; thread >= 0; thread--) {
            if (second[thread] > get(result, thread)) {
                result = result == first ? Arrays.copyOf(first, Math.max(first.length, second.length)) : result;
                result[thread] = second[thread];
            }
        }
        return result;
    }

    /** The clock that counts a step too, with all that the step depends on. */
    static int[] after(int[] clock, Step step) {
        return step.isIn(clock) ? clock : with(join(clock, step.clock), step.actor.number, step.count);
    }
}
