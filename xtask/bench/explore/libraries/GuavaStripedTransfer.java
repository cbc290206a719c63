// libraries: com.google.guava:guava:33.8.0-jre com.google.guava:failureaccess:1.0.3 org.jspecify:jspecify:1.0.1 com.google.errorprone:error_prone_annotations:2.52.0 com.google.j2objc:j2objc-annotations:3.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import com.google.common.util.concurrent.Striped;
import java.util.List;
import java.util.concurrent.locks.Lock;

/**
 * Two threads transfer money in opposite directions under striped locks. The seeded bug takes the
 * locks in the order of the arguments, not in that of bulkGet, which can deadlock.
 */
public final class GuavaStripedTransfer {
    private GuavaStripedTransfer() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Striped<Lock> stripes = Striped.lock(16);
        int[] balances = {100, 100};
        both(
                () -> transfer(stripes, balances, 0, 1, 10, broken),
                () -> transfer(stripes, balances, 1, 0, 30, broken));
        expect(120, balances[0]);
        expect(80, balances[1]);
    }

    private static void transfer(
            Striped<Lock> stripes, int[] balances, int from, int to, int amount, boolean broken) {
        Iterable<Lock> locks = broken
                ? List.of(stripes.get(from), stripes.get(to))
                : stripes.bulkGet(List.of(from, to));
        locks.forEach(Lock::lock);
        try {
            balances[from] -= amount;
            balances[to] += amount;
        } finally {
            locks.forEach(Lock::unlock);
        }
    }
}
