// libraries: com.github.ben-manes.caffeine:caffeine:3.3.1 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.50.0
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import support.Concurrently.Action;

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
}
