// libraries: com.google.guava:guava:33.8.0-jre com.google.guava:failureaccess:1.0.3 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.52.0 com.google.j2objc:j2objc-annotations:3.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.concurrent.atomic.AtomicInteger;
import support.Concurrently.Action;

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
}
