package detectors;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Many virtual threads, each of which counts under a lock. The heap is measured while all are alive. */
public final class VirtualThreads {
    private static final int THREADS = 100_000;

    private final CountDownLatch arrived = new CountDownLatch(THREADS);
    private final CountDownLatch released = new CountDownLatch(1);
    private final Lock lock = new ReentrantLock();
    private long arrivals;
    private long departures;

    private VirtualThreads() {}

    public static void main(String[] args) throws Exception {
        VirtualThreads shared = new VirtualThreads();
        List<Thread> threads = new ArrayList<>();
        for (int count = 0; count < THREADS; count++) {
            threads.add(Thread.startVirtualThread(shared::visit));
        }
        shared.arrived.await();
        Workload.recordLiveHeap(args[0], threads);
        shared.released.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        Workload.expect("arrivals", THREADS, shared.arrivals);
        Workload.expect("departures", THREADS, shared.departures);
    }

    private void visit() {
        lock.lock();
        try {
            arrivals++;
        } finally {
            lock.unlock();
        }
        arrived.countDown();
        try {
            released.await();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
        synchronized (this) {
            departures++;
        }
    }
}
