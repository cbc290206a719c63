import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import threadcheck.predicates.*;

/** Well-known bugs. After `finds:` stands what the broken one must show. Each twin must be safe. */
public class Classics {
    static class LostUpdate extends Harness { // finds: AssertionError; data race on LostUpdate#1.count
        int count;
        void add() { count++; }
        synchronized void addSafely() { count++; }
        void run() throws Exception {
            Work work = bug ? this::add : this::addSafely;
            together(work, work, work);
            check(count == 3);
        }
    }

    static class VolatileCounter extends Harness { // finds: AssertionError
        volatile int count;
        final AtomicInteger atomic = new AtomicInteger();
        void run() throws Exception {
            Work work = bug ? () -> count++ : atomic::incrementAndGet;
            together(work, work, work);
            check(count + atomic.get() == 3);
        }
    }

    static class LockOrder extends Harness { // finds: deadlock
        static class Account { final int id; int balance = 10; Account(int id) { this.id = id; } }
        void transfer(Account from, Account to) {
            boolean inOrder = bug || from.id < to.id;
            synchronized (inOrder ? from : to) {
                synchronized (inOrder ? to : from) { from.balance--; to.balance++; }
            }
        }
        void run() throws Exception {
            Account a = new Account(1), b = new Account(2);
            together(() -> transfer(a, b), () -> transfer(b, a));
            check(a.balance + b.balance == 20);
        }
    }

    static class MissedNotify extends Harness { // finds: deadlock
        boolean ready;
        synchronized void await() throws InterruptedException {
            if (bug) wait();
            while (!ready) wait();
        }
        synchronized void signal() { ready = true; notify(); }
        void run() throws Exception { together(this::await, this::signal); }
    }

    static class Philosophers extends Harness { // finds: deadlock
        final Lock[] forks = {new ReentrantLock(), new ReentrantLock(), new ReentrantLock(), new ReentrantLock()};
        void dine(int seat) {
            int next = (seat + 1) % forks.length;
            Lock first = forks[bug ? seat : Math.min(seat, next)], second = forks[bug ? next : Math.max(seat, next)];
            first.lock();
            second.lock();
            second.unlock();
            first.unlock();
        }
        void run() throws Exception { together(() -> dine(0), () -> dine(1), () -> dine(2), () -> dine(3)); }
    }

    static class BoundedBuffer extends Harness { // finds: deadlock
        Integer slot;
        void wake() { if (bug) notify(); else notifyAll(); }
        synchronized void put() throws InterruptedException { while (slot != null) wait(); slot = 1; wake(); }
        synchronized void take() throws InterruptedException { while (slot == null) wait(); slot = null; wake(); }
        void run() throws Exception { together(this::take, this::take, () -> { put(); put(); }); }
    }

    static class IfInsteadOfWhile extends Harness { // finds: NoSuchElementException
        final Lock lock = new ReentrantLock();
        final Condition filled = lock.newCondition();
        final Deque<String> items = new ArrayDeque<>();
        void take() throws InterruptedException {
            lock.lock();
            try {
                if (items.isEmpty()) filled.await();
                while (!bug && items.isEmpty()) filled.await();
                items.remove();
            } finally { lock.unlock(); }
        }
        void put() {
            lock.lock();
            try { items.add("item"); filled.signal(); } finally { lock.unlock(); }
        }
        void run() throws Exception { together(this::take, this::take, () -> { put(); put(); }); }
    }

    static class CheckThenAct extends Harness { // finds: AssertionError
        final Map<String, Object> cache = new ConcurrentHashMap<>();
        final AtomicInteger loads = new AtomicInteger();
        void get() {
            if (!bug) cache.computeIfAbsent("key", key -> loads.incrementAndGet());
            else if (!cache.containsKey("key")) cache.put("key", loads.incrementAndGet());
        }
        void run() throws Exception { together(this::get, this::get, () -> { if (bug) get(); }); check(loads.get() == 1); }
    }

    static class SpinHidesFailure extends Harness { // finds: ArithmeticException
        volatile boolean done;
        void run() throws Exception {
            together(() -> { while (!done) { } }, () -> { int share = 1 / (bug ? 0 : 1); done = share == 1; });
        }
    }

    static class DoubleCheckedLocking extends Harness { // finds: data race on DoubleCheckedLocking#1.plain
        static class Helper { int value = 7; }
        Helper plain;
        volatile Helper safe;
        Helper get() {
            if ((bug ? plain : safe) == null) {
                synchronized (this) {
                    if (bug && plain == null) plain = new Helper();
                    if (!bug && safe == null) safe = new Helper();
                }
            }
            return bug ? plain : safe;
        }
        void run() throws Exception { together(() -> check(get().value == 7), () -> check(get().value == 7)); }
    }

    static class LazySingleton extends Harness { // finds: AssertionError
        static volatile Object instance;
        static class Holder { static final Object INSTANCE = new Object(); }
        Object get() {
            if (!bug) return Holder.INSTANCE;
            if (instance == null) instance = new Object();
            return instance;
        }
        void run() throws Exception {
            Object[] got = new Object[2];
            together(() -> got[0] = get(), () -> got[1] = get());
            check(got[0] == got[1]);
        }
    }

    static class SharedArrayList extends Harness { // finds: data race on ArrayList#1
        void run() throws Exception {
            List<Integer> list = bug ? new ArrayList<>() : Collections.synchronizedList(new ArrayList<>());
            together(() -> list.add(1), () -> list.add(2), list::size);
            check(list.size() == 2);
        }
    }

    static class UnlockedIteration extends Harness { // finds: ConcurrentModificationException
        final List<Integer> list = Collections.synchronizedList(new ArrayList<>(Arrays.asList(1, 2)));
        void sum() { for (int item : list) check(item > 0); }
        void run() throws Exception {
            together(() -> { if (bug) sum(); else synchronized (list) { sum(); } }, () -> list.add(3));
        }
    }

    static class SleepAsSynchronisation extends Harness { // finds: AssertionError
        volatile int result;
        void run() throws Exception {
            Thread worker = start(() -> result = 1);
            if (bug) Thread.sleep(5000); else worker.join();
            check(result == 1);
        }
    }

    static class UnlockOutsideFinally extends Harness { // finds: deadlock
        final Lock lock = new ReentrantLock();
        void parse(String text) {
            try {
                lock.lock();
                try { Integer.parseInt(text); } finally { if (!bug) lock.unlock(); }
                if (bug) lock.unlock();
            } catch (NumberFormatException ignored) { }
        }
        void run() throws Exception { together(() -> parse("1"), () -> parse("x")); }
    }

    static class ReadLockUpgrade extends Harness { // finds: deadlock
        final ReadWriteLock lock = new ReentrantReadWriteLock();
        int value;
        void refresh() {
            lock.readLock().lock();
            boolean isStale = value == 0;
            if (!bug || !isStale) lock.readLock().unlock();
            if (isStale) { lock.writeLock().lock(); value = 1; lock.writeLock().unlock(); }
        }
        void run() throws Exception { together(this::refresh, this::refresh); }
    }

    static class WriteUnderReadLock extends Harness { // finds: data race on WriteUnderReadLock#1.hits
        final ReadWriteLock pair = new ReentrantReadWriteLock();
        int hits;
        void hit() {
            Lock lock = bug ? pair.readLock() : pair.writeLock();
            lock.lock();
            try { hits++; } finally { lock.unlock(); }
        }
        void run() throws Exception { together(this::hit, this::hit); }
    }

    static class NestedMonitor extends Harness { // finds: deadlock
        final BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        synchronized void put() throws InterruptedException { queue.put("item"); }
        void take() throws InterruptedException { if (bug) synchronized (this) { queue.take(); } else queue.take(); }
        void run() throws Exception { together(this::put, this::take); }
    }

    static class EarlyCountDown extends Harness { // finds: AssertionError
        final CountDownLatch done = new CountDownLatch(2);
        final int[] results = new int[2];
        void work(int slot) {
            if (bug) done.countDown();
            results[slot] = 1;
            if (!bug) done.countDown();
        }
        void run() throws Exception {
            start(() -> work(0));
            start(() -> work(1));
            check(done.await(1, TimeUnit.MINUTES) && results[0] + results[1] == 2);
        }
    }

    static class PoolStarvation extends Harness { // finds: deadlock
        void run() throws Exception {
            ExecutorService pool = Executors.newFixedThreadPool(bug ? 1 : 2);
            check(pool.submit(() -> pool.submit(() -> 41).get() + 1).get() == 42);
            pool.shutdown();
        }
    }

    static class TasksShareCounter extends Harness { // finds: AssertionError; data race
        int count;
        void run() throws Exception {
            ExecutorService pool = bug ? Executors.newCachedThreadPool() : Executors.newSingleThreadExecutor();
            for (int i = 0; i < 2; i++) pool.execute(() -> count++);
            pool.shutdown();
            check(pool.awaitTermination(10, TimeUnit.SECONDS) && count == 2);
        }
    }

    static class SwallowedInterrupt extends Harness { // finds: deadlock
        void run() throws Exception {
            BlockingQueue<String> queue = new LinkedBlockingQueue<>();
            Thread worker = start(() -> {
                while (!Thread.currentThread().isInterrupted()) {
                    try { queue.take(); } catch (InterruptedException e) { if (!bug) Thread.currentThread().interrupt(); }
                }
            });
            queue.add("item");
            worker.interrupt();
            worker.join();
        }
    }

    static class SemaphoreOverRelease extends Harness { // finds: AssertionError
        final Semaphore permits = new Semaphore(1);
        final AtomicInteger inside = new AtomicInteger();
        void use() {
            boolean got = permits.tryAcquire();
            if (got) { check(inside.incrementAndGet() == 1); inside.decrementAndGet(); }
            if (got || bug) permits.release();
        }
        void run() throws Exception { together(this::use, this::use, this::use); }
    }

    static class Peterson extends Harness { // finds: data race on Peterson#1.shared
        final AtomicIntegerArray wants = new AtomicIntegerArray(2);
        volatile int turn;
        int shared;
        void enter(int me) {
            if (bug) turn = 1 - me;
            wants.set(me, 1);
            if (!bug) turn = 1 - me;
            while (wants.get(1 - me) == 1 && turn == 1 - me) Thread.yield();
            shared++;
            wants.set(me, 0);
        }
        void run() throws Exception { together(() -> enter(0), () -> enter(1)); }
    }

    static class SpinLock extends Harness { // finds: AssertionError
        final AtomicBoolean taken = new AtomicBoolean();
        int count;
        void add() {
            if (bug) { while (taken.get()) { } taken.set(true); }
            else while (!taken.compareAndSet(false, true)) { }
            count++;
            taken.set(false);
        }
        void run() throws Exception { together(this::add, this::add, this::add); check(count == 3); }
    }

    static class Aba extends Harness { // finds: AssertionError
        static class Node { volatile Node next; }
        final AtomicReference<Node> top = new AtomicReference<>();
        void push(Node node) { do node.next = top.get(); while (!top.compareAndSet(node.next, node)); }
        Node pop() {
            while (true) {
                Node node = top.get();
                if (node == null || top.compareAndSet(node, node.next)) return node;
            }
        }
        void run() throws Exception {
            for (int i = 0; i < 3; i++) push(new Node());
            together(this::pop, () -> { Node first = pop(); pop(); push(bug ? first : new Node()); });
            check(pop() != null && pop() == null);
        }
    }

    static class ParkWithoutLoop extends Harness { // finds: AssertionError
        volatile boolean ready;
        void run() throws Exception {
            Thread main = Thread.currentThread();
            start(() -> LockSupport.unpark(main));
            start(() -> { ready = true; LockSupport.unpark(main); });
            if (bug) LockSupport.park(); else while (!ready) LockSupport.park();
            check(ready);
        }
    }

    static class IgnoredTimeout extends Harness { // finds: AssertionError
        String answer;
        synchronized String await() throws InterruptedException {
            if (answer == null) wait(100);
            while (!bug && answer == null) wait(100);
            return answer;
        }
        synchronized void answer() { answer = "yes"; notifyAll(); }
        void run() throws Exception { together(() -> check(await() != null), this::answer); }
    }

    static class EscapingThis extends Harness { // finds: AssertionError
        static volatile Listener registered;
        static class Listener {
            final int limit;
            Listener(boolean early, int limit) { if (early) registered = this; this.limit = limit; }
        }
        void run() throws Exception {
            together(() -> registered = new Listener(bug, 5), () -> { Listener seen = registered; check(seen == null || seen.limit == 5); });
        }
    }

    static class InitialiserCycle extends Harness { // finds: deadlock
        static class A { static final Object OTHER = B.touch(); static Object touch() { return ""; } }
        static class B { static final Object OTHER = A.touch(); static Object touch() { return ""; } }
        void run() throws Exception {
            if (!bug) A.touch();
            together(A::touch, B::touch);
        }
    }

    static class UnguardedFastPath extends Harness { // finds: broke @Holding
        volatile boolean warm;
        @Holding("this") void update() { }
        void use() {
            if (bug && warm) update();
            else synchronized (this) { update(); warm = true; }
        }
        void run() throws Exception { together(this::use, this::use); }
    }

    static class MissingBarrier extends Harness { // finds: AssertionError
        final CyclicBarrier barrier = new CyclicBarrier(2);
        final AtomicIntegerArray cells = new AtomicIntegerArray(2);
        void step(int me) throws Exception {
            for (int round = 1; round <= 2; round++) {
                cells.set(me, round);
                barrier.await();
                check(cells.get(1 - me) == round);
                if (!bug) barrier.await();
            }
        }
        void run() throws Exception { together(() -> step(0), () -> step(1)); }
    }
}
