/** A lock that a generated program can name in its rules. */
enum Guard {
    THIS("This", "this", Kind.MONITOR, ""),
    MONITOR("Monitor", "monitor", Kind.MONITOR, "final Object monitor = new Object();"),
    LOOSE_MONITOR("LooseMonitor", "looseMonitor", Kind.MONITOR, "Object looseMonitor = new Object();"),
    ITSELF("Items", "items", Kind.MONITOR, "@GuardedBy(\"itself\") final List<Integer> items = new ArrayList<>();"),
    CLASS("Class", "Box.class", Kind.MONITOR, ""),
    STATIC_MONITOR("StaticMonitor", "MONITOR", Kind.MONITOR, "static final Object MONITOR = new Object();"),
    LOCK("Lock", "lock", Kind.REENTRANT, "final ReentrantLock lock = new ReentrantLock();"),
    LOOSE_LOCK("LooseLock", "looseLock", Kind.REENTRANT, "ReentrantLock looseLock = new ReentrantLock();"),
    STATIC_LOCK("StaticLock", "LOCK", Kind.REENTRANT, "static final Lock LOCK = new ReentrantLock();"),
    READ_WRITE("Rw", "rw", Kind.READ_WRITE, "final ReentrantReadWriteLock rw = new ReentrantReadWriteLock();"),
    STAMPED("Stamped", "stamped", Kind.STAMPED, "final StampedLock stamped = new StampedLock();");

    enum Kind { MONITOR, REENTRANT, READ_WRITE, STAMPED }

    /** The ending of the names of the members that concern this lock. */
    final String suffix;
    /** The lock as an annotation names it. */
    final String expression;
    final Kind kind;
    /** The declaration of the lock's field, which is empty if it has none. */
    final String field;

    Guard(String suffix, String expression, Kind kind, String field) {
        this.suffix = suffix;
        this.expression = expression;
        this.kind = kind;
        this.field = field;
    }

    boolean isStatic() {
        return this == CLASS || this == STATIC_MONITOR || this == STATIC_LOCK;
    }

    /** Returns the Java expression for the lock that belongs to a receiver. */
    String of(String receiver) {
        if (this == THIS) {
            return receiver;
        }
        return isStatic() ? expression : receiver + "." + expression;
    }

    /** Returns the Java test that the lock is held well enough to write, or else to read. */
    String isHeld(String receiver, boolean toWrite) {
        String lock = of(receiver);
        return switch (kind) {
            case MONITOR -> "Thread.holdsLock(" + lock + ")";
            case REENTRANT -> (isStatic() ? "((ReentrantLock) " + lock + ")" : lock) + ".isHeldByCurrentThread()";
            case READ_WRITE ->
                either(lock + ".isWriteLockedByCurrentThread()", lock + ".getReadHoldCount() > 0", toWrite);
            case STAMPED -> either(lock + ".isWriteLocked()", lock + ".isReadLocked()", toWrite);
        };
    }

    private static String either(String writeSide, String readSide, boolean toWrite) {
        return toWrite ? writeSide : "(" + writeSide + " || " + readSide + ")";
    }
}
