package threadcheck.events;

import java.util.List;
import threadcheck.runtime.BlockingCall;

/** What the agent tells the detectors. */
public final class Detectors {
    /** These are set before any class has events. */
    static boolean races;
    static boolean locks;
    /** Once a class runs without its events, a race may be order that was not seen. */
    static volatile boolean seesAllOrder = true;
    private static Runnable catchUp;
    private static Runnable atExit;

    private Detectors() {}

    /** Call on a quiet thread. */
    public static void start(boolean findsRaces, boolean findsCycles, Runnable findsMissedClasses, Runnable onExit) {
        races = findsRaces;
        locks = findsCycles;
        catchUp = findsMissedClasses;
        atExit = onExit;
        Watchdog.start();
    }

    /** With the settings {@code non-blocking-threads}, {@code allow-blocking-in} and {@code ui-thread}. */
    public static void forbidBlocking(List<String> threads, List<String> allowed, String uiThread) {
        NonBlockingThreads.configure(threads, uiThread);
        BlockingCall.allow(allowed);
    }

    /** A loader has loaded own code. */
    public static void ownCodeIsIn(ClassLoader loader) {
        NonBlockingThreads.ownCodeIsIn(loader);
    }

    /** No race is reported from now on. */
    public static void missesOrder() {
        seesAllOrder = false;
    }

    /** Gives events to the classes that the agent was not shown. */
    static void catchUp() {
        catchUp.run();
    }

    /** The program has ended. */
    static void finish() {
        Quiet.enter();
        try {
            LockOrder.search(true);
            atExit.run();
        } finally {
            Quiet.leave();
        }
    }
}
