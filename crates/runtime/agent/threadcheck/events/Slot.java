package threadcheck.events;

/**
 * One position in all vector clocks. Their number is fixed, so that memory does not grow with the square of
 * the number of threads. Accesses in one slot count as ordered, which can hide a race but never makes one up.
 */
final class Slot {
    /** Past this many, a thread takes the slot of one that has ended, and counts as started after that. */
    private static final int PLENTY = 80;
    /** The slots from here on are shared by the threads that find all others in use. */
    private static final int FIRST_SHARED = 112;
    private static final int COUNT = 128;
    /** A thread leaves its slot at this clock, which no slot can pass by much. */
    static final int LAST_CLOCK = Integer.MAX_VALUE - (1 << 24);

    private static final Slot[] ALL = new Slot[COUNT];
    private static final SpinLock LOCK = new SpinLock();
    private static int used;
    private static int turn;
    private static long ends;

    final int number;
    final History history = new History();
    volatile int clock;
    /** All that its latest thread did, or null while that is alive. */
    private Stamp last;
    private long endedAs;

    private Slot(int number) {
        this.number = number;
    }

    static Slot numbered(int number) {
        return ALL[number];
    }

    boolean isShared() {
        return number >= FIRST_SHARED;
    }

    /** The actor has seen all that happened in the slot before, unless that is shared. */
    static Slot take(Actor actor) {
        LOCK.lock();
        try {
            Slot chosen = chooseEnded(actor);
            if (chosen != null) {
                actor.acquire(chosen.last);
                chosen.last = null;
                return chosen;
            }
            int number = used < FIRST_SHARED ? used++ : FIRST_SHARED + turn++ % (COUNT - FIRST_SHARED);
            turn %= COUNT - FIRST_SHARED;
            if (ALL[number] == null) {
                ALL[number] = new Slot(number);
            }
            return ALL[number];
        } finally {
            LOCK.state = 0;
        }
    }

    private static Slot chooseEnded(Actor actor) {
        Slot oldest = null;
        for (int number = 0; number < used; number++) {
            Slot slot = ALL[number];
            if (slot.last == null) {
                continue;
            } else if (actor.hasSeen(slot.last)) {
                return slot;
            } else if (oldest == null || slot.endedAs < oldest.endedAs) {
                oldest = slot;
            }
        }
        return used < PLENTY ? null : oldest;
    }

    void giveBack(Stamp end) {
        LOCK.lock();
        try {
            last = isShared() ? null : end;
            endedAs = ++ends;
        } finally {
            LOCK.state = 0;
        }
    }

    /** All that any thread has done so far. */
    static Stamp everything() {
        int[] clocks = new int[ALL[FIRST_SHARED] == null ? Math.max(used, 1) : COUNT];
        for (int number = 0; number < clocks.length; number++) {
            clocks[number] = ALL[number] == null ? 0 : ALL[number].clock;
        }
        return Stamp.of(clocks);
    }
}
