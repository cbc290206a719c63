package detectors;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.Random;

/** A bounded Caffeine cache with a loader: skewed reads, and an invalidation now and then. */
public final class Cache {
    private static final int CAPACITY = 50_000;
    private static final int KEYS = 1_000_000;
    private static final int READS = 400_000;

    private record Product(int id, String name) {}

    private Cache() {}

    public static void main(String[] args) throws Exception {
        LoadingCache<Integer, Product> cache = Caffeine.newBuilder()
                .maximumSize(CAPACITY)
                .expireAfterWrite(Duration.ofHours(1))
                .recordStats()
                .build(id -> new Product(id, "product " + id));
        long reads = Workload.sumOver(Workload.THREADS, thread -> read(cache, thread));
        cache.cleanUp();
        Workload.expect("requests", reads, cache.stats().requestCount());
        Workload.expect("entries over the bound", 0, Math.max(0, cache.estimatedSize() - CAPACITY));
        Workload.recordLiveHeap(args[0], cache);
    }

    private static long read(LoadingCache<Integer, Product> cache, int thread) {
        Random random = new Random(thread);
        for (int count = 0; count < READS; count++) {
            int id = Workload.skewed(random, KEYS);
            Workload.expect("product", id, cache.get(id).id());
            if (count % 100 == 0) {
                cache.invalidate(id);
            }
        }
        return READS;
    }
}
