// Guarded fields, with each kind of lock.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

@interface GuardedBy {
    String value();
}

public class Guarded {
    private final ReentrantLock lock = new ReentrantLock();
    private final ReentrantReadWriteLock table = new ReentrantReadWriteLock();
    private final StampedLock stamps = new StampedLock();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private Guarded neighbour;

    @GuardedBy("this") private int plain = 1;
    @GuardedBy("lock") private int locked;
    @GuardedBy("table") private int shared;
    @GuardedBy("stamps") private int stamped;
    @GuardedBy("itself") private final List<String> names = new ArrayList<>();
    @GuardedBy("Guarded.class") private static int total;

    public synchronized void increase() { plain++; }
    public int peek() { return plain; } // refuted: the read of Guarded.plain
    public static synchronized void count() { total++; }
    public synchronized void miscount() { total = 0; } // refuted: Guarded.class

    private void reset() { plain = 0; }
    public synchronized void resetOnce() { reset(); }
    public void resetTwice() { synchronized (this) { reset(); reset(); } }

    private void drop() { plain = -1; } // refuted: called at Guarded.dropWithout
    public synchronized void dropWith() { drop(); }
    public void dropWithout() { drop(); }

    public void meet(Guarded other) { neighbour = other; }
    public synchronized void copyTo(Guarded other) { other.plain = 2; } // refuted: the write of Guarded.plain

    public void stepAside() {
        Guarded current = this;
        synchronized (current) {
            current = current.neighbour;
            current.plain = 3; // unknown: the write of Guarded.plain
        }
    }

    public void readAndWrite() {
        table.readLock().lock();
        try {
            int seen = shared;
            shared = seen + 1; // refuted: the write of Guarded.shared
        } finally {
            table.readLock().unlock();
        }
    }

    public void write() {
        table.writeLock().lock();
        try { shared++; } finally { table.writeLock().unlock(); }
    }

    public void attempt() {
        if (lock.tryLock()) {
            try { locked++; } finally { lock.unlock(); }
        } else {
            locked = 0; // refuted: the write of Guarded.locked
        }
    }

    public void await() {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException interrupted) {
            locked = 1; // refuted: the write of Guarded.locked
            return;
        }
        try { locked = 2; } finally { lock.unlock(); }
    }

    public void stamp() {
        long stamp = stamps.writeLock();
        try { stamped++; } finally { stamps.unlockWrite(stamp); }
        stamp = stamps.readLock();
        try { stamped = 0; } finally { stamps.unlockRead(stamp); } // refuted: the write of Guarded.stamped
    }

    public int guess() {
        long stamp = stamps.tryOptimisticRead();
        int seen = stamped;
        return stamps.validate(stamp) ? seen : 0;
    }

    public void name(String name) {
        synchronized (names) { names.add(name); }
        names.clear(); // refuted: the use of Guarded.names
    }

    public synchronized void functions(List<String> words) {
        words.forEach(word -> plain++);
        pool.execute(() -> plain = 4); // refuted: it is handed to an executor
    }

    @GuardedBy("this") private void trim() { plain--; }
    public synchronized void trimLater() { pool.execute(this::trim); } // refuted: Guarded.trim()

    private void withLock(Runnable task) {
        lock.lock();
        try { task.run(); } finally { lock.unlock(); }
    }

    public void throughHelper() { withLock(() -> locked++); }

    private final class Hold implements AutoCloseable {
        Hold() { lock.lock(); }
        @Override public void close() { lock.unlock(); }
    }

    public void withResource() {
        try (Hold hold = new Hold()) { locked++; }
        locked = 5; // refuted: the write of Guarded.locked
    }

    public void inHandler(int divisor) {
        try {
            synchronized (this) { plain = 10 / divisor; }
        } catch (ArithmeticException zero) {
            plain = 6; // unknown: the write of Guarded.plain
        }
    }

    public void neverAgain() {
        boolean isCareless = false;
        if (isCareless) plain = 7; // unknown: the write of Guarded.plain
    }

    public final class Part {
        public void touch() { synchronized (Guarded.this) { plain++; } }
        public synchronized void mistake() { plain = 8; } // refuted: the write of Guarded.plain
    }
}
