import static cases.Cases.*;

import java.util.concurrent.locks.ReentrantLock;
import threadcheck.testing.Turns;

/** Races whose reports must name the threads, the locks and the fix. */
public class Advice {
    private final Object lock = new Object();
    private final ReentrantLock mutex = new ReentrantLock();
    int underThis, underLock, underMutex;

    synchronized void writeUnderThis() { underThis = 1; } // race
    void writeUnderLock() { synchronized (lock) { underLock = 1; } } // race
    void writeUnderMutex() { mutex.lock(); try { underMutex = 1; } finally { mutex.unlock(); } } // race

    void readAll() {
        use(underThis); // race
        use(underLock); // race
        use(underMutex); // race
    }

    static void carelessReader() throws Exception {
        Advice shared = new Advice();
        Turns turns = new Turns();
        Thread writer = new Thread(() -> {
            turns.await(1);
            shared.writeUnderThis();
            shared.writeUnderLock();
            shared.writeUnderMutex();
            turns.next();
        }, "careful-writer");
        Thread reader = new Thread(() -> { turns.await(2); shared.readAll(); }, "careless-reader");
        writer.start(); // starts
        reader.start(); // starts
        turns.next();
        writer.join();
        reader.join();
    }

    public static void main(String[] args) { runAll(Advice.class); }
}
