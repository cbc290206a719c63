package threadcheck.scheduler;

/** Vector clocks, with a count for each thread. None is ever changed. */
final class Clocks {
    static final int[] ZERO = {};

    private Clocks() {}

    static int get(int[] clock, int thread) {
        return thread < clock.length ? clock[thread] : 0;
    }

    /** {@code Arrays.copyOf} has hooks. */
    private static int[] copy(int[] clock, int leastLength) {
        int[] result = new int[Math.max(clock.length, leastLength)];
        System.arraycopy(clock, 0, result, 0, clock.length);
        return result;
    }

    static int[] with(int[] clock, int thread, int count) {
        int[] result = copy(clock, thread + 1);
        result[thread] = count;
        return result;
    }

    static int[] join(int[] first, int[] second) {
        int[] result = first;
        for (int thread = second.length - 1; thread >= 0; thread--) {
            if (second[thread] > get(result, thread)) {
                result = result == first ? copy(first, second.length) : result;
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
