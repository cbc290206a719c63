package threadcheck.events;

/** How a lock is held. The table of hooks passes the ordinal. */
enum LockKind {
    MONITOR("the monitor of "),
    REENTRANT("a ReentrantLock"),
    WRITE("the write lock of a ReentrantReadWriteLock"),
    READ("the read lock of a ReentrantReadWriteLock"),
    STAMPED_WRITE("the write lock of a StampedLock"),
    STAMPED_READ("the read lock of a StampedLock"),
    /** A {@code Lock} that the program has written. */
    OWN("the lock ");

    static final LockKind[] ALL = values();

    private final String words;

    LockKind(String words) {
        this.words = words;
    }

    boolean isShared() {
        return this == READ || this == STAMPED_READ;
    }

    /** Whether a thread that holds a lock in this way keeps out one that wants it in the other. */
    boolean excludes(LockKind other) {
        return !isShared() || !other.isShared();
    }

    /** Takes the name of the lock's class, and a number that tells it from others, or 0. */
    String describe(String type, int number) {
        String suffix = number == 0 ? "" : " #" + number;
        return (this == MONITOR || this == OWN ? words + type : words) + suffix;
    }
}
