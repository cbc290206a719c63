package detectors;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Objects, arrays and locks that die young. A small heap suffices unless something remembers them. */
public final class ShortLived {
    private static final int THREADS = 2;
    private static final int OBJECTS = 10_000_000;

    private static final class Order {
        final int[] quantities = new int[4];
        int total;

        void add(int line) {
            quantities[line]++;
            total += quantities[line];
        }
    }

    /** The latest orders, which keep the compiler from removing their allocation and their locks. */
    private final Order[][] latest = new Order[THREADS][64];
    private long nested;

    private ShortLived() {}

    public static void main(String[] args) throws Exception {
        ShortLived shared = new ShortLived();
        Workload.expect("totals", OBJECTS, Workload.sumOver(THREADS, shared::churn));
        Workload.expect("nested locks", OBJECTS / 10, shared.nested);
        Workload.recordLiveHeap(args[0], shared);
    }

    private long churn(int thread) {
        Order[] recent = latest[thread];
        long sum = 0;
        for (int count = 0; count < OBJECTS / THREADS; count++) {
            Order order = new Order();
            recent[count % recent.length] = order;
            // One in ten is inside the long-lived lock, with either kind of lock in turn.
            if (count % 20 < 2) {
                synchronized (this) {
                    nested++;
                    addUnderNewLock(order, count);
                }
            } else {
                addUnderNewLock(order, count);
            }
            sum += order.total;
        }
        return sum;
    }

    private static void addUnderNewLock(Order order, int count) {
        int line = count % order.quantities.length;
        if (count % 2 == 0) {
            synchronized (order) {
                order.add(line);
            }
        } else {
            Lock lock = new ReentrantLock();
            lock.lock();
            try {
                order.add(line);
            } finally {
                lock.unlock();
            }
        }
    }
}
