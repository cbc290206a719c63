// broken: com.google.guava:guava:18.0
// fixed: com.google.guava:guava:19.0
// report: The fix made the task of AbstractScheduledService check for cancellation under its lock.

import com.google.common.util.concurrent.AbstractScheduledService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * An iteration of a scheduled service that has started but does not yet hold the lock runs after
 * the service has shut down.
 */
public final class GuavaIterationAfterStop {
    private GuavaIterationAfterStop() {}

    public static void main(String[] args) throws Exception {
        Periodic service = new Periodic();
        try {
            service.startAsync().awaitRunning();
            service.stopAsync().awaitTerminated();
        } finally {
            service.pool.shutdown();
        }
        while (!service.pool.isTerminated()) {
            service.pool.awaitTermination(1, TimeUnit.MINUTES);
        }
        if (service.ranLate) {
            throw new AssertionError("An iteration ran after the shutdown.");
        }
    }

    private static final class Periodic extends AbstractScheduledService {
        final ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        volatile boolean stopped;
        volatile boolean ranLate;

        @Override
        protected void runOneIteration() {
            if (stopped) {
                ranLate = true;
            }
        }

        @Override
        protected void shutDown() {
            stopped = true;
        }

        @Override
        protected Scheduler scheduler() {
            return Scheduler.newFixedDelaySchedule(0, 1, TimeUnit.HOURS);
        }

        @Override
        protected ScheduledExecutorService executor() {
            return pool;
        }
    }
}
