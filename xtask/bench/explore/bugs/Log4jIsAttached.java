// broken: log4j:log4j:1.2.13
// fixed: log4j:log4j:1.2.14
// report: The fix made AsyncAppender.isAttached lock the list of appenders.

import org.apache.log4j.Appender;
import org.apache.log4j.AsyncAppender;
import org.apache.log4j.varia.NullAppender;

/**
 * An asynchronous appender searches its appenders without their lock, and runs past the end of the
 * list when another thread removes one.
 */
public final class Log4jIsAttached {
    private Log4jIsAttached() {}

    public static void main(String[] args) throws Exception {
        AsyncAppender async = new AsyncAppender();
        Appender removed = new NullAppender();
        Appender kept = new NullAppender();
        async.addAppender(removed);
        async.addAppender(kept);
        try {
            together(() -> async.removeAppender(removed), () -> {
                if (!async.isAttached(kept)) {
                    throw new AssertionError("The remaining appender is not attached.");
                }
            });
        } finally {
            async.close();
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
