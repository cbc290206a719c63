package threadcheck.events;

import java.util.List;
import java.util.Map;
import threadcheck.runtime.Finding;

/** The detectors' one thread. It frees the shadows of dead objects, and ends a JVM that is deadlocked. */
final class Watchdog implements Runnable {
    private static final long MILLISECONDS_BETWEEN_LOOKS = 200;
    /** A program that still runs gets this long to end by itself, as a test of a deadlock does. */
    private static final int LOOKS_OF_GRACE = 50;

    static void start() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread thread = new Thread(root, new Watchdog(), "threadcheck-watchdog");
        thread.setContextClassLoader(null);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        Quiet.enter();
        Deadlocks deadlocks = new Deadlocks();
        int deadlockedLooks = 0;
        int stillLooks = 0;
        while (true) {
            try {
                Thread.sleep(MILLISECONDS_BETWEEN_LOOKS);
                Detectors.catchUp();
                WeakTable.sweepAll(false);
                List<Deadlocks.Stuck> cycle = Detectors.locks ? deadlocks.find() : null;
                deadlockedLooks = cycle == null || cycle.isEmpty() ? 0 : deadlockedLooks + 1;
                if (deadlockedLooks == 1) {
                    Deadlocks.report(cycle);
                }
                stillLooks = deadlockedLooks > 0 && isStill() ? stillLooks + 1 : 0;
                if (stillLooks > 1 || deadlockedLooks > LOOKS_OF_GRACE) {
                    Detectors.finish();
                    Finding.halt();
                }
            } catch (InterruptedException | OutOfMemoryError programsAffair) {
                // A test may interrupt every thread, or fill the heap.
            }
        }
    }

    /** Whether every thread that keeps the JVM alive waits without a time limit. */
    private static boolean isStill() {
        for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
            Thread.State state = entry.getKey().getState();
            boolean mayGoOn = state != Thread.State.BLOCKED && state != Thread.State.WAITING;
            // The thread that waits to destroy the JVM has no frame.
            if (mayGoOn && !entry.getKey().isDaemon() && entry.getValue().length > 0) {
                return false;
            }
        }
        return true;
    }
}
