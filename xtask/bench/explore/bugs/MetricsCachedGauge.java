// broken: io.dropwizard.metrics:metrics-core:4.1.2
// fixed: io.dropwizard.metrics:metrics-core:4.1.9
// report: The fix made CachedGauge.getValue load the value while none is cached.

import com.codahale.metrics.CachedGauge;
import java.util.concurrent.TimeUnit;

/**
 * While one thread loads the first value of a cached gauge, another takes the cache for fresh and
 * gets null.
 */
public final class MetricsCachedGauge {
    private MetricsCachedGauge() {}

    public static void main(String[] args) throws Exception {
        CachedGauge<String> gauge = new CachedGauge<>(1, TimeUnit.HOURS) {
            @Override
            protected String loadValue() {
                return "value";
            }
        };
        Task read = () -> {
            if (gauge.getValue() == null) {
                throw new AssertionError("The gauge has no value.");
            }
        };
        together(read, read);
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
