// libraries: com.github.ben-manes.caffeine:caffeine:3.3.1 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.50.0
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import support.Concurrently.Action;

/**
 * Two threads count hits in a bounded cache. The seeded bug is a lost update: get and then put, in
 * place of merge.
 */
public final class CaffeineCounter {
    private CaffeineCounter() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Cache<String, Integer> hits =
                Caffeine.newBuilder().maximumSize(10).executor(Runnable::run).build();
        Action hit = () -> {
            if (broken) {
                hits.put("page", hits.get("page", key -> 0) + 1);
            } else {
                hits.asMap().merge("page", 1, Integer::sum);
            }
        };
        both(hit, hit);
        expect(2, hits.getIfPresent("page"));
    }
}
