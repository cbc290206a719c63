// libraries: com.github.ben-manes.caffeine:caffeine:3.3.1 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.50.0
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Two threads ask an asynchronous cache for the same key and must share one load. The seeded bug is
 * a check-then-act: getIfPresent and then put of a new future, in place of get.
 */
public final class CaffeineAsyncLoad {
    private CaffeineAsyncLoad() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        ExecutorService loader = Executors.newSingleThreadExecutor();
        try {
            AsyncCache<String, Integer> cache = Caffeine.newBuilder().executor(loader).buildAsync();
            AtomicInteger loads = new AtomicInteger();
            Action lookUp = () -> {
                CompletableFuture<Integer> value;
                if (broken) {
                    value = cache.getIfPresent("key");
                    if (value == null) {
                        value = CompletableFuture.supplyAsync(loads::incrementAndGet, loader);
                        cache.put("key", value);
                    }
                } else {
                    value = cache.get("key", key -> loads.incrementAndGet());
                }
                expect(1, value.get());
            };
            both(lookUp, lookUp);
            expect(1, loads.get());
        } finally {
            loader.shutdown();
        }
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
