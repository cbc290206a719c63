// libraries: org.jctools:jctools-core:4.0.7
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.maps.NonBlockingHashMap;
import support.Concurrently.Action;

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
}
