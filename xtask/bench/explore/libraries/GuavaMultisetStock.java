// libraries: com.google.guava:guava:33.8.0-jre com.google.guava:failureaccess:1.0.3 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.52.0 com.google.j2objc:j2objc-annotations:3.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.google.common.collect.ConcurrentHashMultiset;
import java.util.concurrent.atomic.AtomicInteger;
import support.Concurrently.Action;

/**
 * Two threads each order two of the three items in a concurrent multiset, and one order must
 * succeed. The seeded bug is a check-then-act: count and then remove, in place of removeExactly.
 */
public final class GuavaMultisetStock {
    private GuavaMultisetStock() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        ConcurrentHashMultiset<String> stock = ConcurrentHashMultiset.create();
        stock.add("apple", 3);
        AtomicInteger orders = new AtomicInteger();
        Action order = () -> {
            if (broken) {
                if (stock.count("apple") >= 2) {
                    stock.remove("apple", 2);
                    orders.incrementAndGet();
                }
            } else if (stock.removeExactly("apple", 2)) {
                orders.incrementAndGet();
            }
        };
        both(order, order);
        expect(1, orders.get());
        expect(1, stock.count("apple"));
    }
}
