// libraries: org.jctools:jctools-core:4.0.7
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.maps.NonBlockingHashMap;

/**
 * Two threads look up a counter in a non-blocking map, make it if it is missing, and increment it.
 * The seeded bug uses put in place of putIfAbsent, which can replace the other thread's counter.
 */
public final class JcToolsMapRegistry {
    private JcToolsMapRegistry() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        NonBlockingHashMap<String, AtomicInteger> counters = new NonBlockingHashMap<>();
        Action count = () -> {
            AtomicInteger counter = counters.get("requests");
            if (counter == null) {
                counter = new AtomicInteger();
                if (broken) {
                    counters.put("requests", counter);
                } else {
                    AtomicInteger earlier = counters.putIfAbsent("requests", counter);
                    if (earlier != null) {
                        counter = earlier;
                    }
                }
            }
            counter.incrementAndGet();
        };
        both(count, count);
        expect(2, counters.get("requests").get());
    }

    /** Runs the two actions in a thread each, joins the threads and rethrows a failure. */
    private static void both(Action first, Action second) throws Exception {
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

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private interface Action {
        void run() throws Exception;
    }
}
