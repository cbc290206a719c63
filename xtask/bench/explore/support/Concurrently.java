package support;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** How the benchmark's programs start their threads and check their results. */
public final class Concurrently {
    public interface Action {
        void run() throws Exception;
    }

    private Concurrently() {}

    /** Runs the two actions as a {@link FutureTask} in a thread each, joins the threads and rethrows a failure. */
    public static void both(Action first, Action second) throws Exception {
        FutureTask<Void> one = task(first);
        FutureTask<Void> two = task(second);
        Thread a = new Thread(one, "first");
        Thread b = new Thread(two, "second");
        a.start();
        b.start();
        a.join();
        b.join();
        try {
            one.get();
            two.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            throw (Exception) failure.getCause();
        }
    }

    private static FutureTask<Void> task(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return null;
        });
    }

    /** Runs each action in a plain thread of its own, joins them all and rethrows a failure. */
    public static void together(Action... actions) throws InterruptedException {
        Thread[] threads = new Thread[actions.length];
        Throwable[] failures = new Throwable[actions.length];
        for (int i = 0; i < actions.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    actions[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }

    public static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }
}
