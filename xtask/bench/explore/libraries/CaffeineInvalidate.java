// libraries: com.github.ben-manes.caffeine:caffeine:3.3.1 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.50.0
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
}
