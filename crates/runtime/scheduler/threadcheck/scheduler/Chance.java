package threadcheck.scheduler;

import java.security.SecureRandom;
import threadcheck.vm.Memory;

/** The hooks that fix what would differ from run to run, or from machine to machine. */
public final class Chance {
    /** With fewer, {@code CompletableFuture} would not use the common pool, and with more the search is larger. */
    private static final int PROCESSORS = 3;

    private static final class Offsets {
        static final int SEED = Memory.offset(Thread.class, "threadLocalRandomSeed");
        static final int PROBE = Memory.offset(Thread.class, "threadLocalRandomProbe");
        static final int SECONDARY_SEED = Memory.offset(Thread.class, "threadLocalRandomSecondarySeed");
    }

    private Chance() {}

    /** The finaliser of SplitMix64. */
    static long mix(long value) {
        long mixed = value * 0x9E3779B97F4A7C15L + 1;
        mixed = (mixed ^ mixed >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 31;
    }

    private static long draw(Actor me) {
        me.spins.effect();
        return mix(mix(mix(me.run.variant) + me.number) + me.calls * 0x10000L + me.hashesInCall++);
    }

    /** When the JDK has seeded the current thread's generator again, as a pool's new worker has it do. */
    public static void seedsThread() {
        Actor me = Actor.current();
        if (me != null) {
            seedThread(me);
        }
    }

    static void seedThread(Actor me) {
        me.unscheduled++;
        long seed = mix(mix(me.run.variant) - me.number);
        Memory.putLong(me.thread, Offsets.SEED, seed);
        Memory.putInt(me.thread, Offsets.PROBE, 0x9E3779B9 * (me.number + 1));
        Memory.putInt(me.thread, Offsets.SECONDARY_SEED, (int) seed | 1);
        me.unscheduled--;
    }

    /** The program has got one value where it could get many. */
    static void note(Actor me, String what) {
        if (me.isCalledByOwnCode() && !me.run.drawsOnChance) {
            me.run.drawsOnChance = true;
            me.run.doubt(what + ", and only some values were tried", me);
        } else if (me.isCalledByProgram() && !me.isCalledByOwnCode()) {
            me.run.assume(Assumption.LIBRARY_CHANCE);
        }
    }

    /** On entry to a method that uses a generator which nobody has seeded. */
    public static void draws() {
        Actor me = Actor.current();
        if (me != null) {
            note(me, "own code draws random numbers");
        }
    }

    /** In place of the seed of a new generator. */
    public static long seed(long result) {
        Actor me = Actor.current();
        draws();
        return me == null ? result : draw(me);
    }

    /** When {@code Math.random} returns. */
    public static double fraction(double result) {
        Actor me = Actor.current();
        draws();
        return me == null ? result : (draw(me) >>> 11) * 0x1.0p-53;
    }

    /** When {@code SecureRandom.nextBytes} returns. People seed a SHA1PRNG to get the same bytes again. */
    public static void fills(Object random, Object array) {
        Actor me = Actor.current();
        if (me != null) {
            draws();
            me.unscheduled++;
            boolean maySeed = "SHA1PRNG".equals(((SecureRandom) random).getAlgorithm());
            me.unscheduled--;
            byte[] bytes = (byte[]) array;
            for (int at = 0; at < bytes.length && !maySeed; at++) {
                bytes[at] = (byte) draw(me);
            }
        }
    }

    /** In place of what the order of {@code Set.of} and {@code Map.of} is made from, as the JVM starts. */
    public static long salt(long result) {
        return 0x5DEECE66DL;
    }

    /** On entry to a method that shows that order. */
    public static void showsOrder() {
        Actor me = Actor.current();
        if (me != null && me.isCalledByProgram()) {
            me.run.assume(Assumption.IDENTITIES);
        }
    }

    /** After {@code Runtime.availableProcessors}. Where the JDK only decides whether to spin, it is told of one. */
    public static int processors(int result, int isForSpinning) {
        Actor me = Actor.current();
        if (me != null && me.isCalledByOwnCode()) {
            me.run.assume(Assumption.PROCESSORS);
        }
        return isForSpinning == 1 ? 1 : PROCESSORS;
    }
}
