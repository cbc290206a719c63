// jdk: 25
import static cases.Cases.*;

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Correct handovers between virtual threads, which move between carriers. Nothing here is a finding. */
public class SynchronisedVirtual {
    public static void main(String[] args) { runAll(SynchronisedVirtual.class); }

    static class Box { int value; boolean ready; }

    private static Thread virtual(Job job) { return Thread.startVirtualThread(task(job)); }

    private static void many(Job job) {
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 50; i++) pool.execute(task(job));
        }
    }

    static void startAndJoin() throws Exception {
        Box b = new Box();
        for (int i = 0; i < 10; i++) { b.value++; virtual(() -> b.value++).join(); }
    }

    static void isAlive() {
        Box b = new Box();
        Thread thread = virtual(() -> b.value++);
        while (thread.isAlive()) Thread.yield();
        b.value++;
    }

    static void ownDataAcrossCarriers() {
        many(() -> { Box b = new Box(); use(b); for (int i = 0; i < 3; i++) { b.value++; Thread.sleep(1); b.value++; Thread.yield(); } });
    }

    static void monitorHeldWhileUnmounted() {
        Box b = new Box();
        many(() -> { synchronized (b) { b.value++; Thread.yield(); b.value++; } });
        check(b.value == 100);
    }

    static void lockHeldWhileUnmounted() {
        Box b = new Box();
        Lock lock = new ReentrantLock();
        many(() -> { lock.lock(); b.value++; Thread.yield(); b.value++; lock.unlock(); });
        check(b.value == 100);
    }

    static void waitAndNotify() throws Exception {
        Box b = new Box();
        Thread waiter = virtual(() -> { synchronized (b) { while (!b.ready) b.wait(); b.value++; } });
        awaitWaiting(waiter);
        synchronized (b) { b.ready = true; b.notifyAll(); b.value++; }
        waiter.join();
    }

    static void interrupt() throws Exception {
        Box b = new Box();
        Thread sleeper = virtual(() -> { try { Thread.sleep(60_000); } catch (InterruptedException e) { b.value++; } });
        b.value++;
        sleeper.interrupt();
        sleeper.join();
    }

    static void queueAndFuture() throws Exception {
        Box b = new Box();
        var queue = new SynchronousQueue<Box>();
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Integer> taken = pool.submit(() -> queue.take().value++);
            pool.submit(() -> { b.value++; queue.put(b); return null; });
            taken.get();
            b.value++;
        }
    }
}
