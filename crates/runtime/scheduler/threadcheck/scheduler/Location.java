package threadcheck.scheduler;

/** Something that threads read and write: a field, an element, or a part of an object's hidden state. */
final class Location {
    /** The keys that are neither a field's offset nor an index. */
    static final int MONITOR = -1;
    /** Whether a thread is new, alive or has ended. */
    static final int LIFE = -2;
    static final int INTERRUPT = -3;
    static final int PERMIT = -4;
    static final int INITIALISER = -5;
    /** All of a lock, a latch or a semaphore. */
    static final int SYNCHRONISER = -6;
    /** Any other state of which no field is watched, such as the default locale. */
    static final int STATE = -7;

    /** What a step may have to wait for. */
    interface Gate {
        boolean isShut();
    }

    /** The object, or the class of a static field. */
    final Object owner;
    final long key;
    Location nextInBucket;
    final int hash;
    Gate gate;

    /** The latest touch by a step, and the latest that wrote. */
    Step.Touch last;
    Step.Touch lastWrite;
    /** Whether steps of two threads have had a conflict here. */
    boolean isContended;
    /** All that happens before an acquire of it (JLS 17.4.5). */
    int[] released = Clocks.ZERO;
    /** The last write, and each thread's last read since. */
    Races.Use written;
    Races.Use reads;
    /** Counts its changes. */
    int version;
    /** The step in which it last changed. For a monitor, that is the one in which it was last left. */
    Step changedBy;

    Location(Object owner, long key, int hash) {
        this.owner = owner;
        this.key = key;
        this.hash = hash;
    }
}
