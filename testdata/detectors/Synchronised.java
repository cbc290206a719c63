// jdk: 8 17 25
// java: -Djava.awt.headless=true -Djava.util.concurrent.ForkJoinPool.common.parallelism=3
import static cases.Cases.*;
import static java.util.concurrent.TimeUnit.*;

import java.io.*;
import java.lang.ref.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;
import javax.swing.SwingUtilities;
import threadcheck.SuppressChecks;

/** Plain data that is handed over correctly. Nothing here is a finding. */
public class Synchronised {
    public static void main(String[] args) { runAll(Synchronised.class); }

    static class Box implements Cloneable {
        int value;
        boolean ready;
        Box next;
        volatile boolean flag;
        volatile int state;
        volatile long wide;
        volatile Box published;

        synchronized void add() { value++; }
        synchronized void addAndThrow() { value++; throw new IllegalStateException(); }
        Box copy() throws CloneNotSupportedException { return (Box) clone(); }
    }

    /** The write is made after the constructor, so that it is recorded. */
    private static Box filled() { return fill(new Box()); }
    private static Box fill(Box box) { box.value = 1; return box; }
    private static Box[] boxes(int count) {
        Box[] boxes = new Box[count];
        for (int i = 0; i < count; i++) boxes[i] = filled();
        return boxes;
    }

    // Monitors

    static void monitorBlock() throws Exception {
        Box b = new Box();
        inTurn(() -> { synchronized (b) { b.value++; } }, () -> { synchronized (b) { b.value++; } }, b::add);
    }

    static void monitorLeftByException() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { try { b.addAndThrow(); } catch (IllegalStateException expected) {} },
            () -> { try { synchronized (b) { b.value++; throw new IOException(); } } catch (IOException expected) {} },
            b::add);
    }

    static void monitorReentered() throws Exception {
        Box b = new Box();
        inTurn(() -> { synchronized (b) { b.add(); b.value++; } }, b::add);
    }

    static int total;
    private static synchronized void addToTotal() { total++; }

    static void monitorOfClass() throws Exception {
        inTurn(Synchronised::addToTotal, () -> { synchronized (Synchronised.class) { total++; } }, Synchronised::addToTotal);
    }

    static void waitAndNotify() throws Exception {
        Box b = new Box();
        Thread waiter = start(() -> { synchronized (b) { b.value++; while (!b.ready) b.wait(); b.value++; } });
        awaitWaiting(waiter);
        synchronized (b) { b.ready = true; b.notify(); b.value++; }
        waiter.join();
    }

    static void waitTimesOut() throws Exception {
        Box b = new Box();
        Thread waiter = start(() -> { synchronized (b) { while (!b.ready) b.wait(2, 1); b.value++; } });
        awaitWaiting(waiter);
        synchronized (b) { b.ready = true; b.value++; }
        waiter.join();
    }

    static void waitIsInterrupted() throws Exception {
        Box b = new Box();
        Thread waiter = start(() -> {
            synchronized (b) { synchronized (b) { try { while (true) b.wait(); } catch (InterruptedException e) { b.value++; } } }
        });
        awaitWaiting(waiter);
        synchronized (b) { waiter.interrupt(); b.value++; }
        waiter.join();
    }

    // Volatile fields and threads

    static volatile boolean staticFlag;

    static void volatileFields() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value++; b.flag = true; },
            () -> { check(b.flag); b.value++; b.wide = 1; },
            () -> { check(b.wide == 1); b.value++; staticFlag = true; },
            () -> { check(staticFlag); b.value++; b.published = filled(); },
            () -> b.published.value++);
    }

    static void doubleCheckedLocking() throws Exception {
        Box b = new Box();
        Job get = () -> {
            if (b.published == null) synchronized (b) { if (b.published == null) b.published = filled(); }
            check(b.published.value == 1);
        };
        inTurn(get, get);
    }

    static void startAndJoin() throws Exception {
        Box b = filled();
        start(() -> { b.value++; start(() -> b.value++).join(60_000); }).join();
        b.value++;
    }

    static void isAlive() {
        Box b = new Box();
        Thread thread = start(() -> b.value++);
        while (thread.isAlive()) Thread.yield();
        b.value++;
    }

    static void interrupts() throws Exception {
        Box b = new Box();
        Job[] jobs = {
            () -> { try { Thread.sleep(60_000); } catch (InterruptedException e) { b.value++; } },
            () -> { while (!Thread.interrupted()) Thread.yield(); b.value++; },
            () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); b.value++; },
        };
        for (Job job : jobs) {
            Thread thread = start(job);
            b.value++;
            thread.interrupt();
            thread.join();
        }
    }

    static void shutdownHook() {
        Box b = filled();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> b.value++));
    }

    static void shutdownHookAfterTheLastThread() {
        Box b = new Box();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> b.value++));
        b.value++;
    }

    // Class initialisation

    static class Holder { static final Box INSTANCE = filled(); }
    static class Settings { static int size = 3; static int[] table = {1, 2}; static int size() { return size; } }
    static class Registry { static int entries; }
    static class Plugin { static { Registry.entries = 1; } static void load() {} }
    static class Driver { static Box shared = filled(); int value() { return shared.value; } }
    static class Heir extends Driver {}
    interface Constants { Box BOX = filled(); }
    enum Colour { RED, GREEN; int weight = 1; }

    static void classInitialisation() throws Exception {
        Job holder = () -> check(Holder.INSTANCE.value == 1);
        inTurn(holder, holder);
        Job statics = () -> check(Settings.size() + Settings.table[1] == 5);
        inTurn(statics, statics);
        Job sideEffect = () -> { Plugin.load(); check(Registry.entries == 1); };
        inTurn(sideEffect, sideEffect);
        inTurn(() -> new Driver(), () -> check(new Heir().value() == 1));
        Job constant = () -> check(Constants.BOX.value == 1);
        inTurn(constant, constant);
    }

    static void enumsAndSwitch() throws Exception {
        Job job = () -> {
            for (Colour colour : Colour.values()) {
                switch (colour) { case RED: check(colour.weight == 1); break; default: }
            }
            check(Colour.valueOf("GREEN").weight == 1);
        };
        inTurn(job, job);
    }

    // Executors and futures

    static void executors() throws Exception {
        ExecutorService[] pools = {
            Executors.newSingleThreadExecutor(), Executors.newFixedThreadPool(2), Executors.newCachedThreadPool(),
            Executors.newScheduledThreadPool(2), Executors.newWorkStealingPool(2), new ForkJoinPool(2),
        };
        for (ExecutorService pool : pools) {
            Box b = new Box();
            for (int i = 0; i < 20; i++) { b.value++; pool.submit(() -> b.value++).get(); }
            List<Callable<Integer>> one = Collections.singletonList(() -> b.value++);
            pool.invokeAll(one);
            b.value++;
            pool.invokeAny(one);
            b.value++;
            CompletionService<Integer> service = new ExecutorCompletionService<>(pool);
            service.submit(one.get(0));
            service.take();
            b.value++;
            pool.execute(() -> b.value++);
            pool.shutdown();
            check(pool.awaitTermination(60, SECONDS));
            b.value++;
        }
    }

    static void periodicTask() throws Exception {
        Box b = new Box();
        CountDownLatch done = new CountDownLatch(5);
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        pool.scheduleAtFixedRate(() -> { b.value++; done.countDown(); }, 0, 1, MILLISECONDS);
        done.await();
        pool.shutdownNow();
    }

    static class Spread extends RecursiveAction {
        final Box[] boxes;
        int from, to, sum;

        Spread(Box[] boxes, int from, int to) { this.boxes = boxes; this.from = from; this.to = to; }

        protected void compute() {
            if (to - from == 1) { sum = boxes[from].value++; LockSupport.parkNanos(100_000); return; }
            Spread left = new Spread(boxes, from, (from + to) / 2);
            Spread right = new Spread(boxes, (from + to) / 2, to);
            invokeAll(left, right);
            sum = left.sum + right.sum;
        }
    }

    static void forkJoinWithStealing() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(3);
        Job submit = () -> {
            Box[] boxes = boxes(64);
            pool.invoke(new Spread(boxes, 0, 64));
            new Spread(boxes, 0, 64).fork().join();
            for (Box box : boxes) check(box.value == 3);
        };
        together(submit, submit);
        pool.shutdown();
    }

    static void futures() throws Exception {
        Box b = new Box();
        FutureTask<Integer> task = new FutureTask<>(() -> b.value++);
        together(task::run, () -> { task.get(); b.value++; });
        CompletableFuture<Box> promise = new CompletableFuture<>();
        inTurn(() -> { b.value++; promise.thenRun(() -> b.value++); }, () -> promise.complete(filled()), () -> promise.join().value++);
        CompletableFuture<Box> failed = new CompletableFuture<>();
        together(
            () -> { b.value++; failed.completeExceptionally(new IOException()); },
            () -> { failed.exceptionally(e -> null).get(); b.value++; });
        for (int i = 0; i < 20; i++) {
            CompletableFuture.supplyAsync(() -> filled())
                .thenCombineAsync(CompletableFuture.supplyAsync(() -> filled()), (x, y) -> { x.value += y.value; return x; })
                .join().value++;
        }
        Box other = new Box();
        CompletableFuture.allOf(CompletableFuture.runAsync(() -> b.value++), CompletableFuture.runAsync(() -> other.value++)).join();
        b.value += other.value;
    }

    static void parallelStreams() {
        Box[] boxes = boxes(2000);
        Arrays.stream(boxes).parallel().forEach(box -> box.value++);
        for (Box box : boxes) check(box.value == 2);
        for (Box box : IntStream.range(0, 2000).parallel().mapToObj(i -> filled()).collect(Collectors.toList())) box.value++;
        check(Arrays.stream(boxes).parallel().collect(Box::new, (x, y) -> x.value += y.value, (x, y) -> x.value += y.value).value == 4000);
        List<Box> ordered = new ArrayList<>();
        Arrays.stream(boxes).parallel().forEachOrdered(ordered::add);
        check(ordered.size() == 2000);
    }

    static void parallelArrays() {
        int[] numbers = new int[20_000];
        Arrays.parallelSetAll(numbers, i -> i * 7919 % 10_007);
        for (int i = 0; i < numbers.length; i++) numbers[i]++;
        Arrays.parallelSort(numbers);
        for (int i = 0; i < numbers.length; i++) numbers[i]++;
        Arrays.parallelPrefix(numbers, Integer::sum);
        for (int i = 0; i < numbers.length; i++) numbers[i]++;
    }

    static void timer() throws Exception {
        Timer timer = new Timer();
        Box b = filled();
        CountDownLatch done = new CountDownLatch(1);
        timer.schedule(new TimerTask() { public void run() { b.value++; done.countDown(); } }, 1);
        done.await();
        b.value++;
        timer.cancel();
    }

    static void swing() throws Exception {
        Box b = new Box();
        for (int i = 0; i < 3; i++) {
            b.value++;
            SwingUtilities.invokeLater(() -> b.value++);
            SwingUtilities.invokeAndWait(() -> b.value++);
        }
        b.value++;
    }

    // Collections

    static void blockingQueues() throws Exception {
        List<BlockingQueue<Box>> queues = Arrays.asList(
            new ArrayBlockingQueue<>(2), new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(2), new SynchronousQueue<>(),
            new SynchronousQueue<>(true), new LinkedTransferQueue<>(), new PriorityBlockingQueue<>(2, (x, y) -> 0));
        for (BlockingQueue<Box> queue : queues) {
            together(
                () -> { for (int i = 0; i < 20; i++) queue.put(filled()); },
                () -> { for (int i = 0; i < 20; i++) queue.take().value++; });
        }
    }

    static class Due extends Box implements Delayed {
        public long getDelay(TimeUnit unit) { return 0; }
        public int compareTo(Delayed other) { return 0; }
    }

    static void delayQueue() throws Exception {
        DelayQueue<Due> queue = new DelayQueue<>();
        together(() -> queue.put((Due) fill(new Due())), () -> queue.take().value++);
    }

    static void collections() throws Exception {
        List<Collection<Box>> all = Arrays.asList(
            new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(), new LinkedTransferQueue<>(), new CopyOnWriteArrayList<>(),
            new CopyOnWriteArraySet<>(), ConcurrentHashMap.newKeySet(), new ConcurrentSkipListSet<>((x, y) -> 0), new Vector<>(),
            Collections.synchronizedList(new ArrayList<>()), Collections.synchronizedSet(new HashSet<>()));
        for (Collection<Box> collection : all) {
            inTurn(() -> collection.add(filled()), () -> collection.forEach(box -> box.value++));
        }
    }

    static void maps() throws Exception {
        List<Map<Integer, Box>> all = Arrays.asList(
            new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>(), new Hashtable<>(), Collections.synchronizedMap(new HashMap<>()));
        for (Map<Integer, Box> map : all) {
            inTurn(
                () -> { for (int i = 0; i < 50; i++) map.put(i, filled()); },
                () -> { for (int i = 0; i < 50; i++) map.get(i).value++; },
                () -> map.computeIfAbsent(99, key -> filled()),
                () -> map.get(99).value++,
                () -> map.replace(0, filled()),
                () -> map.remove(0).value++);
        }
    }

    static void readOnlySharing() throws Exception {
        Map<String, Box> map = new HashMap<>();
        map.put("key", filled());
        List<Box> list = new ArrayList<>(map.values());
        Job read = () -> {
            check(map.get("key").value == 1 && map.containsKey("key") && list.get(0).value == 1);
            for (Map.Entry<String, Box> entry : map.entrySet()) use(entry.getValue());
            for (String key : map.keySet()) use(key);
            for (Box box : list) use(box);
        };
        inTurn(read, read);
        map.clear();
    }

    static void unsafeObjectUnderALock() throws Exception {
        Map<Integer, Integer> map = new HashMap<>();
        Job put = () -> { synchronized (map) { map.put(map.size(), 0); } };
        inTurn(put, put);
    }

    static void clonesOfASharedObject() throws Exception {
        Box b = filled();
        int[] numbers = {1};
        Job job = () -> { b.copy().value += b.value; numbers.clone()[0] += numbers[0]; };
        inTurn(job, job, job);
    }

    static void distinctElementsAndFields() throws Exception {
        byte[] bytes = new byte[8];
        Box b = new Box();
        inTurn(
            () -> { bytes[0]++; b.value++; System.arraycopy(new byte[2], 0, bytes, 2, 2); },
            () -> { bytes[1]++; b.ready = true; System.arraycopy(new byte[2], 0, bytes, 4, 2); });
    }

    // Synchronisers

    static void latchAndSemaphore() throws Exception {
        Box b = new Box();
        CountDownLatch latch = new CountDownLatch(1);
        together(() -> { b.value++; latch.countDown(); }, () -> { latch.await(); b.value++; });
        Semaphore permits = new Semaphore(0);
        together(() -> { b.value++; permits.release(); }, () -> { permits.acquire(); b.value++; });
    }

    static void barrier() throws Exception {
        int[] parts = new int[3];
        CyclicBarrier barrier = new CyclicBarrier(2, () -> parts[2] = parts[0] + parts[1]);
        together(
            () -> { parts[0]++; barrier.await(); parts[1] += parts[2]; },
            () -> { parts[1]++; barrier.await(); parts[0] += parts[2]; });
    }

    static void phasers() throws Exception {
        int[] parts = new int[2];
        Phaser root = new Phaser();
        Phaser left = new Phaser(root, 1);
        Phaser right = new Phaser(root, 1);
        together(
            () -> { for (int i = 0; i < 6; i++) { parts[i % 2]++; left.arriveAndAwaitAdvance(); } },
            () -> { for (int i = 1; i < 7; i++) { parts[i % 2]++; right.arriveAndAwaitAdvance(); } });
    }

    static void exchanger() throws Exception {
        Exchanger<Box> exchanger = new Exchanger<>();
        Job swap = () -> { for (int i = 0; i < 5; i++) exchanger.exchange(filled()).value++; };
        together(swap, swap);
    }

    static void locks() throws Exception {
        Lock[] locks = {new ReentrantLock(), new ReentrantLock(true), new ReentrantReadWriteLock().writeLock(), new StampedLock().asWriteLock()};
        for (Lock lock : locks) {
            Box b = new Box();
            Job add = () -> { for (int i = 0; i < 50; i++) { lock.lock(); b.value++; lock.unlock(); } };
            together(add, add, () -> { check(lock.tryLock(60, SECONDS)); b.value++; lock.unlock(); });
        }
    }

    static void readWriteLocks() throws Exception {
        for (ReadWriteLock lock : new ReadWriteLock[] {new ReentrantReadWriteLock(), new StampedLock().asReadWriteLock()}) {
            Box b = new Box();
            Job read = () -> { lock.readLock().lock(); use(b.value); lock.readLock().unlock(); };
            Job write = () -> { lock.writeLock().lock(); b.value++; lock.writeLock().unlock(); };
            inTurn(write, read, read, write, read);
        }
    }

    static void optimisticReadAfterAWrite() throws Exception {
        Box b = new Box();
        StampedLock lock = new StampedLock();
        inTurn(
            () -> { long stamp = lock.writeLock(); b.value++; lock.unlockWrite(stamp); },
            () -> { long stamp = lock.tryOptimisticRead(); int seen = b.value; check(lock.validate(stamp) && seen == 1); });
    }

    static void optimisticReadBeforeAWrite() throws Exception {
        Box b = new Box();
        StampedLock lock = new StampedLock();
        inTurn(
            () -> { long stamp = lock.tryOptimisticRead(); int seen = b.value; check(lock.validate(stamp) && seen == 0); },
            () -> { long stamp = lock.writeLock(); b.value++; lock.unlockWrite(stamp); });
    }

    static void condition() throws Exception {
        Box b = new Box();
        Lock lock = new ReentrantLock();
        Condition ready = lock.newCondition();
        Thread waiter = start(() -> { lock.lock(); b.value++; while (!b.ready) ready.await(); b.value++; lock.unlock(); });
        awaitWaiting(waiter);
        lock.lock();
        b.ready = true;
        ready.signal();
        b.value++;
        lock.unlock();
        waiter.join();
    }

    static void atomics() throws Exception {
        Box b = new Box();
        AtomicBoolean flag = new AtomicBoolean();
        AtomicInteger count = new AtomicInteger();
        AtomicLong wide = new AtomicLong();
        AtomicReference<Box> reference = new AtomicReference<>();
        AtomicIntegerArray counts = new AtomicIntegerArray(2);
        AtomicReferenceArray<Box> references = new AtomicReferenceArray<>(2);
        AtomicStampedReference<Box> stamped = new AtomicStampedReference<>(null, 0);
        inTurn(
            () -> { b.value++; flag.set(true); },
            () -> { check(flag.compareAndSet(true, false)); b.value++; count.incrementAndGet(); },
            () -> { check(!count.compareAndSet(0, 2)); b.value++; wide.lazySet(1); },
            () -> { wide.get(); b.value++; reference.getAndSet(b); },
            () -> { reference.get().value++; counts.addAndGet(1, 1); },
            () -> { counts.get(1); b.value++; references.set(1, b); },
            () -> { references.get(1).value++; stamped.set(b, 1); },
            () -> stamped.getReference().value++);
    }

    static void updaters() throws Exception {
        Box b = new Box();
        AtomicIntegerFieldUpdater<Box> state = AtomicIntegerFieldUpdater.newUpdater(Box.class, "state");
        AtomicLongFieldUpdater<Box> wide = AtomicLongFieldUpdater.newUpdater(Box.class, "wide");
        AtomicReferenceFieldUpdater<Box, Box> published = AtomicReferenceFieldUpdater.newUpdater(Box.class, Box.class, "published");
        inTurn(
            () -> { b.value++; state.incrementAndGet(b); },
            () -> { check(b.state == 1); b.value++; b.wide = 1; },
            () -> { check(wide.get(b) == 1); b.value++; published.lazySet(b, b); },
            () -> b.published.value++);
    }

    static void unsafe() throws Exception {
        java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        long state = unsafe.objectFieldOffset(Box.class.getDeclaredField("state"));
        long element = unsafe.arrayBaseOffset(Box[].class) + unsafe.arrayIndexScale(Box[].class);
        Box b = new Box();
        Box[] slots = new Box[2];
        inTurn(
            () -> { b.value++; unsafe.putOrderedInt(b, state, 1); },
            () -> { check(b.state == 1); b.value++; b.state = 2; },
            () -> { check(unsafe.compareAndSwapInt(b, state, 2, 3)); b.value++; unsafe.putObjectVolatile(slots, element, b); },
            () -> ((Box) unsafe.getObjectVolatile(slots, element)).value++);
    }

    static void ownSpinLock() throws Exception {
        Box b = new Box();
        AtomicBoolean held = new AtomicBoolean();
        Job add = () -> { for (int i = 0; i < 50; i++) { while (!held.compareAndSet(false, true)) Thread.yield(); b.value++; held.set(false); } };
        together(add, add);
    }

    static class Mutex extends AbstractQueuedSynchronizer {
        protected boolean tryAcquire(int ignored) { return compareAndSetState(0, 1); }
        protected boolean tryRelease(int ignored) { setState(0); return true; }
    }

    static void ownSynchroniser() throws Exception {
        Box b = new Box();
        Mutex mutex = new Mutex();
        Job add = () -> { for (int i = 0; i < 50; i++) { mutex.acquire(1); b.value++; mutex.release(1); } };
        together(add, add);
    }

    static void treiberStack() throws Exception {
        AtomicReference<Box> top = new AtomicReference<>();
        Job push = () -> {
            for (int i = 0; i < 20; i++) { Box node = filled(); do node.next = top.get(); while (!top.compareAndSet(node.next, node)); }
        };
        together(push, push, () -> {
            for (int popped = 0; popped < 40; Thread.yield()) {
                Box node = top.get();
                if (node != null && top.compareAndSet(node, node.next)) { node.value++; popped++; }
            }
        });
    }

    // Other means

    static void pipedStreams() throws Exception {
        Box b = new Box();
        PipedOutputStream out = new PipedOutputStream();
        PipedInputStream in = new PipedInputStream(out);
        together(() -> { b.value++; out.write(1); out.flush(); }, () -> { in.read(); b.value++; });
    }

    static void sockets() throws Exception {
        Box b = new Box();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                Socket client = new Socket(loopback, server.getLocalPort());
                Socket accepted = server.accept()) {
            OutputStream out = client.getOutputStream();
            InputStream in = accepted.getInputStream();
            together(() -> { b.value++; out.write(1); }, () -> { in.read(); b.value++; });
        }
    }

    static void classValue() throws Exception {
        ClassValue<Box> boxes = new ClassValue<Box>() { protected Box computeValue(Class<?> type) { return filled(); } };
        Job read = () -> check(boxes.get(Box.class).value == 1);
        inTurn(read, read);
    }

    static void threadLocals() throws Exception {
        ThreadLocal<Box> own = ThreadLocal.withInitial(() -> filled());
        ThreadLocal<Box> inherited = new InheritableThreadLocal<>();
        inherited.set(filled());
        Job job = () -> own.get().value += inherited.get().value;
        inTurn(job, job);
    }

    static class Tracker extends WeakReference<Object> {
        int resource;
        Tracker(Object referent, ReferenceQueue<Object> queue) { super(referent, queue); }
    }

    static void referenceQueue() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Tracker tracker = new Tracker(queue, queue);
        together(() -> { tracker.resource++; tracker.enqueue(); }, () -> ((Tracker) queue.remove()).resource++);
        Tracker collected = new Tracker(new Object(), queue);
        Thread reaper = start(() -> ((Tracker) queue.remove()).resource++);
        while (reaper.isAlive()) { System.gc(); reaper.join(10); }
        collected.resource++;
    }

    // Deliberate races

    static class Deliberate {
        @com.google.errorprone.annotations.concurrent.LazyInit int hash;
        @SuppressChecks("an estimate") int hits;
        int level;

        int hash() { int h = hash; if (h == 0) hash = h = 7; return h; }
        @SuppressChecks("a stale value is fine in a log") int levelForLog() { return level; }
    }

    static void acceptedRaces() throws Exception {
        Deliberate d = new Deliberate();
        inTurn(d::hash, d::hash);
        inTurn(() -> d.hits++, () -> d.hits++);
        inTurn(() -> d.level = 1, d::levelForLog);
        inTurn(d::levelForLog, () -> d.level = 2);
    }

    static void systemProperty() throws Exception {
        int[] data = new int[1];
        use(data);
        inTurn(() -> { data[0] = 1; System.setProperty("ready", "yes"); }, () -> { check(System.getProperty("ready") != null); data[0]++; });
    }

    static int validatedTwice;

    static void optimisticReadAfterAValidation() throws Exception {
        StampedLock lock = new StampedLock();
        inTurn(
            () -> { long stamp = lock.tryOptimisticRead(); check(lock.validate(stamp)); use(validatedTwice); check(lock.validate(stamp)); },
            () -> { long stamp = lock.writeLock(); validatedTwice = 1; lock.unlockWrite(stamp); });
    }
}
