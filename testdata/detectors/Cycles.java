// jdk: 8 17 25
import static cases.Cases.*;

import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.*;

/** Orders of locks that could deadlock, and those that only look so. */
public class Cycles {
    public static void main(String[] args) { runAll(Cycles.class); }

    static void twoMonitors() throws Exception {
        Object a = new Object(), b = new Object();
        inTurn(() -> {
            synchronized (a) {
                synchronized (b) {} // cycle
            }
        }, () -> {
            synchronized (b) {
                synchronized (a) {} // cycle
            }
        });
    }

    static class Account {
        // On one line, so that the call and the method's entry are the same place.
        synchronized void pay(Account to) { to.receive(); } synchronized void receive() {} // cycle
    }

    static void synchronizedMethods() throws Exception {
        Account a = new Account(), b = new Account();
        inTurn(() -> a.pay(b), () -> b.pay(a));
    }

    static void reentrantLocksSequencedByALatch() throws Exception {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        CountDownLatch done = new CountDownLatch(1);
        together(() -> {
            a.lock();
            b.lock(); // cycle
            release(b, a);
            done.countDown();
        }, () -> {
            done.await();
            b.lock();
            a.lockInterruptibly(); // cycle
            release(a, b);
        });
    }

    static void writeLocks() throws Exception {
        Lock a = new ReentrantReadWriteLock().writeLock(), b = new ReentrantReadWriteLock().writeLock();
        inTurn(
            () -> { a.lock(); b.lock(); release(b, a); }, // cycle
            () -> { b.lock(); a.lock(); release(a, b); }); // cycle
    }

    static void readLocksAgainstWriteLocks() throws Exception {
        ReadWriteLock a = new ReentrantReadWriteLock(), b = new ReentrantReadWriteLock();
        inTurn(
            () -> { a.readLock().lock(); b.writeLock().lock(); release(b.writeLock(), a.readLock()); }, // cycle
            () -> { b.readLock().lock(); a.writeLock().lock(); release(a.writeLock(), b.readLock()); }); // cycle
    }

    static void threeOfMixedKinds() throws Exception {
        Object a = new Object();
        Lock b = new ReentrantLock(), c = new ReentrantReadWriteLock().writeLock();
        inTurn(
            () -> { synchronized (a) { b.lock(); release(b); } }, // cycle
            () -> { b.lock(); c.lock(); release(c, b); }, // cycle
            () -> { c.lock(); synchronized (a) {} release(c); }); // cycle
    }

    static void fivePhilosophers() throws Exception {
        Object a = new Object(), b = new Object(), c = new Object(), d = new Object(), e = new Object();
        inTurn(
            () -> { synchronized (a) { synchronized (b) {} } }, // cycle
            () -> { synchronized (b) { synchronized (c) {} } }, // cycle
            () -> { synchronized (c) { synchronized (d) {} } }, // cycle
            () -> { synchronized (d) { synchronized (e) {} } }, // cycle
            () -> { synchronized (e) { synchronized (a) {} } }); // cycle
    }

    static void aCommonReadLockIsNoGate() throws Exception {
        Object a = new Object(), b = new Object();
        Lock gate = new ReentrantReadWriteLock().readLock();
        inTurn(
            () -> { gate.lock(); synchronized (a) { synchronized (b) {} } release(gate); }, // cycle
            () -> { gate.lock(); synchronized (b) { synchronized (a) {} } release(gate); }); // cycle
    }

    static void outerLockTakenByTryLock() throws Exception {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        inTurn(
            () -> { check(a.tryLock()); b.lock(); release(b, a); }, // cycle
            () -> { check(b.tryLock()); a.lock(); release(a, b); }); // cycle
    }

    // Harmless

    static void sameOrderAndReentry() throws Exception {
        Object a = new Object(), b = new Object();
        Job job = () -> { synchronized (a) { synchronized (b) { synchronized (a) {} } } };
        inTurn(job, job);
    }

    static void commonLock() throws Exception {
        Object gate = new Object(), a = new Object(), b = new Object();
        inTurn(
            () -> { synchronized (gate) { synchronized (a) { synchronized (b) {} } } },
            () -> { synchronized (gate) { synchronized (b) { synchronized (a) {} } } });
    }

    static void oneThread() {
        Object a = new Object(), b = new Object();
        synchronized (a) { synchronized (b) {} }
        synchronized (b) { synchronized (a) {} }
    }

    static void orderedByStart() throws Exception {
        Object a = new Object(), b = new Object();
        synchronized (a) { synchronized (b) {} }
        start(() -> { synchronized (b) { synchronized (a) {} } }).join();
    }

    static void orderedByJoin() throws Exception {
        Object a = new Object(), b = new Object();
        start(() -> { synchronized (a) { synchronized (b) {} } }).join();
        start(() -> { synchronized (b) { synchronized (a) {} } }).join();
    }

    static void innerLockTakenByTryLock() throws Exception {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        inTurn(
            () -> { a.lock(); b.lock(); release(b, a); },
            () -> { b.lock(); check(a.tryLock()); release(a, b); },
            () -> { b.lock(); check(a.tryLock(1, TimeUnit.SECONDS)); release(a, b); });
    }

    static void sharedReadLocks() throws Exception {
        Lock a = new ReentrantReadWriteLock().readLock(), b = new ReentrantReadWriteLock().readLock();
        inTurn(() -> { a.lock(); b.lock(); release(b, a); }, () -> { b.lock(); a.lock(); release(a, b); });
    }

    static void releasedBeforeTheNext() throws Exception {
        Object a = new Object(), b = new Object();
        inTurn(
            () -> { try { synchronized (a) { throw new IllegalStateException(); } } catch (IllegalStateException e) { synchronized (b) {} } },
            () -> { synchronized (b) { synchronized (a) {} } });
    }

    static void otherObjectsOfTheSameClass() throws Exception {
        Object a = new Object(), b = new Object(), c = new Object();
        inTurn(() -> { synchronized (a) { synchronized (b) {} } }, () -> { synchronized (b) { synchronized (c) {} } });
    }

    private static void release(Lock... locks) {
        for (Lock lock : locks) lock.unlock();
    }

    static void lockThatIsMadeAndTakenInOneSection() throws Exception {
        Object pool = new Object();
        AtomicReference<Lock> made = new AtomicReference<>();
        inTurn(
            () -> { synchronized (pool) { Lock fresh = new ReentrantLock(); fresh.lock(); made.set(fresh); fresh.unlock(); } },
            () -> { made.get().lock(); synchronized (pool) {} made.get().unlock(); });
    }
}
