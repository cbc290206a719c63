package threadcheck.events;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * One thread's state. Only that thread changes it.
 *
 * <p>An epoch is the time between two points at which the thread releases or its locks change. Its clock
 * is drawn at its first access, so code that only synchronises draws few.
 */
public final class Actor {
    private static final int THREAD_ID = Memory.offset(Thread.class, "tid");
    private static final int CACHE_SIZE = 1 << 12;
    private static final Actor NOBODY = new Actor(-1, null, null);
    /** A {@code ThreadLocal} is slower, and pools erase those of their threads. */
    private static final Actor[] CACHE = new Actor[CACHE_SIZE];

    static {
        Arrays.fill(CACHE, NOBODY);
    }

    final long id;
    /** It refers to the thread, weakly. */
    final Shadow shadow;
    Runner runner;
    /** While this is over 0, nothing that the thread does is an event. */
    int quiet;
    /** For each call of a print stream that the thread is in, whether that is the console. */
    long consoleCalls;

    long epoch = Word.NO_EPOCH;
    private Slot slot;
    int slotNumber = -1;
    private int clock;
    /** What it has seen of other slots. The array never changes. */
    private int[] seen = Stamp.NOTHING;
    /** Whether it has seen more since its clock was drawn. */
    private boolean hasNews = true;
    /** Its latest release, or null if something has happened since. */
    private Stamp released;
    private Stamp acquired;

    /** The variable of the atomic update that it is in. */
    Variable updating;
    boolean hasFenced;
    boolean readsOptimistically;
    /** The bytes of new {@link Page}s that {@link Pages} has not yet counted. */
    int untoldBytes;
    /** How many more accesses without a page come before the next that is in the sample. */
    int accessesToSkip;

    final Holdings locks = new Holdings();
    final Lineage lineage = new Lineage();
    final Blocking.State blocking = new Blocking.State();
    /** The thread that it joins without a time limit, or null. */
    Actor joining;
    /** The carrier that has stepped back to finish this virtual thread, or null. */
    Actor carrier;
    /** Its neighbours in the list of {@link Threads}. */
    Actor previous;
    Actor next;

    Actor(long id, Shadow shadow, Runner runner) {
        this.id = id;
        this.shadow = shadow;
        this.runner = runner;
    }

    /** Rewritten code passes the result to hooks. */
    @ForceInline
    public static Actor current() {
        Thread thread = Thread.currentThread();
        long id = idOf(thread);
        Actor cached = CACHE[(int) id & CACHE_SIZE - 1];
        return cached.id == id ? cached : lookUp(thread, id);
    }

    @ForceInline
    static long idOf(Thread thread) {
        return Memory.getLong(thread, THREAD_ID);
    }

    @DontInline
    private static Actor lookUp(Thread thread, long id) {
        Actor actor = Threads.actorOf(thread);
        // A thread that attaches itself has no id while it runs its own constructor.
        if (actor.id == id && id != 0) {
            CACHE[(int) id & CACHE_SIZE - 1] = actor;
        }
        return actor;
    }

    void leaveCache() {
        CACHE[(int) id & CACHE_SIZE - 1] = NOBODY;
    }

    /** The word of an access that happens now. */
    @ForceInline
    long word(int site) {
        if (epoch == Word.NO_EPOCH) {
            beginEpoch();
        }
        return epoch | site;
    }

    @DontInline
    private void beginEpoch() {
        locks.settle(this);
        tick();
        slot.history.note(clock, currentRunner(), locks.held);
        epoch = Word.epoch(slotNumber, clock);
    }

    Runner currentRunner() {
        String name = Runner.nameOf(Thread.currentThread());
        if (name != runner.name) {
            runner = runner.renamed(name);
        }
        return runner;
    }

    /** Draws a new clock, and returns it. */
    int tick() {
        if (slot == null || clock >= Slot.LAST_CLOCK) {
            seen = slot == null ? seen : Stamp.with(seen, slotNumber, clock);
            slot = Slot.take(this);
            slotNumber = slot.number;
            clock = 0;
        }
        clock = Math.max(clock, slot.clock) + 1;
        slot.clock = clock;
        epoch = Word.NO_EPOCH;
        hasNews = false;
        released = null;
        return clock;
    }

    /** Whether an access happens before what the thread does now. */
    @ForceInline
    boolean follows(long word) {
        int other = Word.slot(word);
        int[] vector = seen;
        return other == slotNumber || other < vector.length && vector[other] >= Word.clock(word);
    }

    /** It may say false though it has. */
    @ForceInline
    boolean hasSeen(Stamp stamp) {
        int other = stamp.slot;
        int[] vector = seen;
        return other == slotNumber || other < vector.length && vector[other] >= stamp.clock;
    }

    /** Takes null for a variable that nothing has been released to. */
    void acquire(Stamp stamp) {
        if (stamp != null && !hasSeen(stamp) && stamp != acquired) {
            learn(stamp);
        }
    }

    @DontInline
    private void learn(Stamp stamp) {
        int[] joined = stamp.addTo(seen);
        if (joined != seen) {
            seen = joined;
            hasNews = true;
            released = null;
        }
        if (stamp.slot == Stamp.NO_SLOT) {
            acquired = stamp;
        }
    }

    /** Whether a release of its own would say all that {@code stamp} does. */
    boolean includes(Stamp stamp) {
        return stamp == null || hasSeen(stamp) || stamp == acquired;
    }

    /** Ends the epoch, and returns all that happens before now. */
    Stamp release() {
        locks.settle(this);
        if (released == null) {
            if (hasNews) {
                tick();
            }
            released = slot.isShared() ? soFar() : new Stamp(seen, slotNumber, clock);
            epoch = Word.NO_EPOCH;
        }
        readsOptimistically = false;
        return released;
    }

    /** For another thread, which knows that this one has passed a point where it could not tell. */
    Stamp soFar() {
        int own = slotNumber;
        int drawn = clock;
        return Stamp.of(own < 0 ? seen : Stamp.with(seen, own, drawn));
    }

    int clock() {
        return clock;
    }

    void end() {
        if (slot != null) {
            slot.giveBack(release());
        }
        epoch = Word.NO_EPOCH;
        quiet++;
    }
}
