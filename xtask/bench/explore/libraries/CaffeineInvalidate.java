// libraries: com.github.ben-manes.caffeine:caffeine:3.3.1 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.50.0
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One thread reads through a cache while another updates the store behind it. The seeded bug
 * invalidates the entry before the update, so that the reader can cache the old value for good.
 */
public final class CaffeineInvalidate {
    private CaffeineInvalidate() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        AtomicInteger store = new AtomicInteger(1);
        Cache<String, Integer> cache = Caffeine.newBuilder().maximumSize(10).build();
        cache.put("price", store.get());
        both(() -> cache.get("price", key -> store.get()), () -> {
            if (broken) {
                cache.invalidate("price");
                store.set(2);
            } else {
                store.set(2);
                cache.invalidate("price");
            }
        });
        expect(2, cache.get("price", key -> store.get()));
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
