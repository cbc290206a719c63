// broken: org.springframework:spring-core:4.3.5.RELEASE
// fixed: org.springframework:spring-core:4.3.7.RELEASE
// report: The fix made SettableListenableFuture.set complete its task in one step.

import org.springframework.util.concurrent.SettableListenableFuture;

/**
 * A future stores its value and completes in two steps, so setting it and cancelling it can both
 * report success.
 */
public final class SpringSetAndCancel {
    private SpringSetAndCancel() {}

    public static void main(String[] args) throws Exception {
        SettableListenableFuture<String> future = new SettableListenableFuture<>();
        boolean[] won = new boolean[2];
        together(() -> won[0] = future.set("value"), () -> won[1] = future.cancel(false));
        if (won[0] == won[1]) {
            throw new AssertionError("Both set and cancel returned " + won[0] + ".");
        }
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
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
}
