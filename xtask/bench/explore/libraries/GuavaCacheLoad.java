// libraries: com.google.guava:guava:33.8.0-jre com.google.guava:failureaccess:1.0.3 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.52.0 com.google.j2objc:j2objc-annotations:3.1
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Two threads ask a cache for the same key, which must be loaded once. The seeded bug is a
 * check-then-act: getIfPresent and then put, in place of get with a loader.
 */
public final class GuavaCacheLoad {
    private GuavaCacheLoad() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Cache<String, Integer> cache = CacheBuilder.newBuilder().maximumSize(10).build();
        AtomicInteger loads = new AtomicInteger();
        Action lookUp = () -> {
            if (!broken) {
                expect(1, cache.get("key", loads::incrementAndGet));
            } else if (cache.getIfPresent("key") == null) {
                cache.put("key", loads.incrementAndGet());
            }
        };
        both(lookUp, lookUp);
        expect(1, loads.get());
        expect(1, cache.getIfPresent("key"));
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
