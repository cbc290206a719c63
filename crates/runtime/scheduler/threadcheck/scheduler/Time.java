package threadcheck.scheduler;

/** The hooks that give the program the virtual clock. See {@link Dependencies} for how threads share it. */
public final class Time {
    /** Noon on 15 January 2025, in UTC. */
    private static final long FIRST_MILLIS = 1_736_942_400_000L;
    /** Each further variant starts about 11 days later, at another time of day. */
    private static final long MILLIS_BETWEEN_VARIANTS = 987_654_321L;
    private static final long FIRST_NANOS = 1_000_000_000_000_000L;
    private static final long TICK = 1000;
    /** A thread that only watches the clock sees it run faster and faster, up to this. */
    private static final int MOST_DOUBLINGS = 17;
    private static final int LOOKS_PER_DOUBLING = 4;

    private Time() {}

    /** Whether the JDK accepts this timeout. */
    static boolean isValid(long millis, int nanos) {
        return millis >= 0 && nanos >= 0 && nanos < 1_000_000;
    }

    static long nanosOf(long millis, int nanos) {
        return millis >= Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : 1_000_000 * millis + nanos;
    }

    static long millisOf(Actor me) {
        return FIRST_MILLIS + me.run.variant * MILLIS_BETWEEN_VARIANTS + me.time / 1_000_000;
    }

    /** {@code isForTimeout} is 1 where the JDK only measures a wait. */
    private static void look(Actor me, int isForTimeout) {
        me.looksAtClock = me.effectsAtClock == me.spins.effects ? me.looksAtClock + 1 : 0;
        me.spins.effect();
        me.effectsAtClock = me.spins.effects;
        me.advanceTo(me.time + (TICK << Math.min(MOST_DOUBLINGS, me.looksAtClock / LOOKS_PER_DOUBLING)));
        if (isForTimeout == 0 && me.isCalledByProgram()) {
            Timeout.noteClock(me);
            Chance.note(me, "own code reads the clock");
        }
    }

    /** After {@code System.nanoTime}. */
    public static long nanos(long result, int isForTimeout) {
        Actor me = Actor.current();
        if (me == null) {
            return result;
        }
        look(me, isForTimeout);
        return FIRST_NANOS + me.run.variant * MILLIS_BETWEEN_VARIANTS * 1001 + me.time;
    }

    /** After {@code System.currentTimeMillis}. */
    public static long millis(long result, int isForTimeout) {
        Actor me = Actor.current();
        if (me == null) {
            return result;
        }
        look(me, isForTimeout);
        return millisOf(me);
    }

    /** After {@code VM.getNanoTimeAdjustment}, which gives the time since a second, or -1 if that is far away. */
    public static long nanosSince(long result, long second) {
        Actor me = Actor.current();
        if (me == null) {
            return result;
        }
        look(me, 0);
        long millis = millisOf(me) - 1000 * second;
        return Math.abs(millis) > 1000L << 32 ? -1 : 1_000_000 * millis + me.time % 1_000_000;
    }
}
