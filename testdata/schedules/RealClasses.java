import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Behaviour that only the JDK's own code has, and state that outlives a schedule. The comments are as in Features.java. */
public class RealClasses {
    static void print(Object value) { System.out.print(value); }

    static class CopyOfAConcurrentMap extends Harness { // prints: [5]; [4, 5]; [4, 5, 6]; [5, 6]
        final Map<Integer, String> map = new ConcurrentHashMap<>();
        void run() throws Exception { map.put(5, ""); together(() -> { map.put(4, ""); map.put(6, ""); }, () -> print(new TreeSet<>(new HashMap<>(map).keySet()))); }
    }

    static class PutAllIsNotAtomic extends Harness { // prints: 0; 1; 2
        final Map<Integer, Integer> map = new ConcurrentHashMap<>();
        final Map<Integer, Integer> both = new TreeMap<>();
        void run() throws Exception { both.put(1, 1); both.put(2, 2); together(() -> map.putAll(both), () -> print(map.size())); }
    }

    static class CancelInterruptsOnlyItsTask extends Harness { // prints: false
        void run() throws Exception {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            Future<?> doomed = pool.submit(() -> { });
            Future<Boolean> next = pool.submit(Thread::interrupted);
            doomed.cancel(true);
            print(next.get());
        }
    }

    static class RecursiveUpdate extends Harness { // finds: IllegalStateException: Recursive update
        final Map<Integer, Integer> map = new ConcurrentHashMap<>();
        void run() { map.computeIfAbsent(0, outer -> map.computeIfAbsent(16, inner -> 1)); }
    }

    static class SubclassInAnInitialiser extends Harness { // finds: deadlock; the initialiser of RealClasses$SubclassInAnInitialiser$Base
        static class Base { static final Base EMPTY = new Derived(); }
        static class Derived extends Base { }
        void run() throws Exception { together(() -> check(Base.EMPTY != null), () -> new Derived()); }
    }

    static class CommonPoolReusesAWorker extends Harness { // finds: AssertionError
        final ThreadLocal<String> tenant = new ThreadLocal<>();
        void run() {
            CompletableFuture.runAsync(() -> tenant.set("first")).join();
            check(CompletableFuture.supplyAsync(tenant::get).join() == null);
        }
    }

    static class OnlyRead extends Harness { // prints: done
        final java.util.function.Predicate<String> digits = java.util.regex.Pattern.compile("\\d+").asPredicate();
        final Date due = new Date(9);
        final TimeZone zone = TimeZone.getTimeZone("GMT");
        final BitSet flags = new BitSet();
        void read() { digits.test("1"); due.after(new Date(1)); zone.getRawOffset(); flags.previousClearBit(2); }
        void run() throws Exception { together(this::read, this::read); print("done"); }
    }

    static class LockInTheCommonPool extends Harness { // passes:
        final Lock lock = new ReentrantLock();
        void handOver() { if (lock.tryLock()) { try { ForkJoinPool.commonPool().execute(() -> { lock.lock(); lock.unlock(); }); } finally { lock.unlock(); } } }
        void run() throws Exception { together(this::handOver, this::handOver); }
    }

    static class RetryAfterATimeout extends Harness { // finds: AssertionError; until the time is up
        final AtomicInteger sent = new AtomicInteger();
        void run() throws Exception {
            FutureTask<Integer> send = new FutureTask<>(sent::incrementAndGet);
            Thread sender = start(send::run);
            try { send.get(1, TimeUnit.MINUTES); } catch (TimeoutException late) { sent.incrementAndGet(); }
            sender.join();
            check(sent.get() == 1);
        }
    }

    static class Watchdogs extends Harness { // prints: done
        void run() throws Exception {
            CountDownLatch begun = new CountDownLatch(1);
            FutureTask<String> task = new FutureTask<>(() -> { begun.countDown(); return "done"; });
            Thread worker = start(task::run);
            check(begun.await(50, TimeUnit.MILLISECONDS));
            String result = task.get(50, TimeUnit.MILLISECONDS);
            worker.join(50);
            check(!worker.isAlive());
            print(result);
        }
    }

    static class WatchdogOfARealHang extends Harness { // finds: AssertionError
        volatile boolean skips;
        void run() throws Exception {
            CountDownLatch done = new CountDownLatch(1);
            start(() -> { if (!skips) done.countDown(); });
            skips = true;
            check(done.await(1, TimeUnit.SECONDS));
        }
    }

    static class JoinLetsGoOfTheThread extends Harness { // prints: joined
        static class Worker extends Thread {
            boolean quit;
            @Override public synchronized void run() { quit = !quit; }
            synchronized void stopAndWait() throws InterruptedException { quit = true; join(); }
        }
        void run() throws Exception { Worker worker = new Worker(); worker.start(); worker.stopAndWait(); print("joined"); }
    }

    static class SettingsAreFresh extends Harness { // prints: null false
        volatile int turn;
        void run() throws Exception {
            print(System.getProperty("seen") + " " + Locale.getDefault().equals(Locale.KOREA));
            System.setProperty("seen", "yes");
            Locale.setDefault(Locale.KOREA);
            together(() -> turn = 1, () -> turn = 2);
        }
    }

    static class StaticWithoutAnInitialiser extends Harness { // prints: 1; 2
        static volatile int count;
        void run() throws Exception { together(() -> count++, () -> count++); print(count); }
    }

    static class DefaultLocale extends Harness { // prints: 1,5; 1.5
        void run() throws Exception { Locale.setDefault(Locale.UK); together(() -> Locale.setDefault(Locale.FRANCE), () -> print(String.format("%.1f", 1.5))); }
    }

    static class QueueThatRefuses extends Harness { // prints: 1; 2
        void run() throws Exception {
            Set<Thread> workers = Collections.synchronizedSet(new HashSet<>());
            ExecutorService pool = new ThreadPoolExecutor(1, 2, 1, TimeUnit.HOURS, new ArrayBlockingQueue<Runnable>(2) {
                @Override public boolean offer(Runnable task) { return !workers.isEmpty() && super.offer(task); }
            });
            for (int task = 0; task < 2; task++) pool.execute(() -> workers.add(Thread.currentThread()));
            pool.shutdown();
            check(pool.awaitTermination(1, TimeUnit.HOURS));
            print(workers.size());
        }
    }

    static class Timers extends Harness { // prints: rang
        void run() throws Exception {
            CountDownLatch rang = new CountDownLatch(2);
            ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
            Timer timer = new Timer();
            pool.schedule(rang::countDown, 1, TimeUnit.HOURS);
            timer.schedule(new TimerTask() { @Override public void run() { rang.countDown(); } }, 200);
            rang.await();
            pool.shutdown();
            timer.cancel();
            print("rang");
        }
    }

    static class Shuffled extends Harness { // unknown: own code draws random numbers
        void run() { List<Integer> all = IntStream.range(0, 5000).boxed().collect(Collectors.toList()); Collections.shuffle(all); check(all.get(0) != 0); }
    }

    static class SeveralValuesAreTried extends Harness { // finds: AssertionError
        void run() { check(Math.random() < 0.5 == ThreadLocalRandom.current().nextBoolean()); }
    }

    static class TimeOfDay extends Harness { // unknown: own code reads the clock
        void run() { check(Calendar.getInstance().get(Calendar.YEAR) > 2000 && java.time.Instant.now().getEpochSecond() > 0); }
    }

    static class BugBehindTheClock extends Harness { // finds: AssertionError
        final Object mine = new Object(), theirs = new Object();
        volatile int count;
        void run() throws Exception {
            System.currentTimeMillis();
            Work[] all = new Work[8];
            Arrays.fill(all, (Work) () -> { synchronized (theirs) { count++; } });
            all[0] = () -> { synchronized (mine) { int next = ++count; check(count == next); } };
            together(all);
        }
    }

    static class SleepsUntilInterrupted extends Harness { // prints: woken woken
        void sleep(long millis) { try { Thread.sleep(millis); } catch (InterruptedException e) { print("woken "); } }
        void run() throws Exception {
            for (long millis : new long[] {Long.MAX_VALUE, 60_000}) {
                Thread sleeper = start(() -> sleep(millis));
                sleeper.interrupt();
                sleeper.join();
            }
        }
    }

    static class EarlyBugInALongTest extends Harness { // finds: AssertionError
        final AtomicInteger opened = new AtomicInteger(), uses = new AtomicInteger();
        volatile boolean isOpen;
        void use() { for (int i = 0; i < 50; i++) { if (!isOpen) { opened.incrementAndGet(); isOpen = true; } uses.incrementAndGet(); } }
        void run() throws Exception { together(this::use, this::use, this::use, this::use); check(opened.get() == 1); }
    }

    static class EarlyDeadlockInALongTest extends Harness { // finds: deadlock
        final AtomicInteger uses = new AtomicInteger();
        Work use(Object first, Object second) { return () -> { synchronized (first) { synchronized (second) { } } for (int i = 0; i < 50; i++) uses.incrementAndGet(); }; }
        void run() throws Exception { together(use(this, uses), use(uses, this)); }
    }

    static class ManyThreadsAndSteps extends Harness { // prints: 30000
        void run() throws Exception {
            AtomicInteger[] own = new AtomicInteger[100];
            Work[] all = new Work[own.length];
            for (int at = 0; at < all.length; at++) {
                AtomicInteger count = own[at] = new AtomicInteger();
                all[at] = () -> { for (int i = 0; i < 300; i++) count.incrementAndGet(); };
            }
            for (Work work : all) start(work).join();
            print(Arrays.stream(own).mapToInt(AtomicInteger::get).sum());
        }
    }

    static class SuppressedExceptions extends Harness { // prints: 1; 2
        final Exception first = new Exception();
        void addOne() { if (first.getSuppressed().length == 0) first.addSuppressed(new Exception()); }
        void run() throws Exception { together(this::addOne, this::addOne); print(first.getSuppressed().length); }
    }

    static class OrderedByUnsafe extends Harness { // prints: 3
        int payload, flag;
        void run() throws Exception {
            Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
            long at = unsafe.objectFieldOffset(OrderedByUnsafe.class.getDeclaredField("flag"));
            together(() -> { payload = 3; unsafe.putOrderedInt(this, at, 1); }, () -> { while (unsafe.getIntVolatile(this, at) == 0) Thread.sleep(1); print(payload); });
        }
    }

    static class PhaserAndStampedLock extends Harness { // prints: 1 2
        final Phaser phaser = new Phaser(2);
        final StampedLock lock = new StampedLock();
        int before, guarded;
        void add() { long stamp = lock.writeLock(); guarded++; lock.unlockWrite(stamp); }
        void run() throws Exception {
            together(() -> { before = 1; phaser.arrive(); }, () -> { phaser.arriveAndAwaitAdvance(); print(before); });
            guarded++;
            add();
            print(" " + guarded);
        }
    }

    static class OwnSynchroniser extends Harness { // finds: data race on OwnSynchroniser#1.count
        static class Leaky extends AbstractQueuedSynchronizer {
            @Override protected boolean tryAcquire(int ignored) { if (getState() != 0) return false; setState(1); return true; }
            @Override protected boolean tryRelease(int ignored) { setState(0); return true; }
        }
        final Leaky lock = new Leaky();
        int count;
        void add() { lock.acquire(1); count++; lock.release(1); }
        void run() throws Exception { together(this::add, this::add); }
    }

    static class ParallelStream extends Harness { // finds: data race on ArrayList
        void run() { List<Integer> seen = new ArrayList<>(); IntStream.range(0, 4).parallel().forEach(number -> seen.add(number)); }
    }

    static class SeesAWaiter extends Harness { // prints: WAITING true
        final ReentrantLock lock = new ReentrantLock();
        void run() throws Exception {
            lock.lock();
            Thread waiter = start(() -> { lock.lock(); lock.unlock(); });
            while (waiter.getState() != Thread.State.WAITING) Thread.yield();
            print(waiter.getState() + " " + lock.hasQueuedThread(waiter));
            lock.unlock();
        }
    }

    static class PoolInAnInitialiser extends Harness { // prints: 1
        static final AtomicInteger RUNS = new AtomicInteger();
        static final Thread WARMER = start(RUNS::incrementAndGet);
        void run() throws Exception { WARMER.join(); print(RUNS); }
    }

    static class LeftInAFile extends Harness { // unknown: the program writes files; did not recur in a new JVM
        volatile int turn;
        void run() throws Exception {
            java.io.File file = new java.io.File(java.lang.management.ManagementFactory.getRuntimeMXBean().getStartTime() + ".mark");
            check(file.createNewFile());
            together(() -> turn = 1, () -> turn = 2);
        }
    }

    static class ReadsAFile extends Harness { // prints: true
        void run() throws Exception {
            java.nio.file.Path file = java.nio.file.Paths.get("classes/Harness.class");
            java.nio.file.Files.lines(file).close();
            try (java.io.RandomAccessFile same = new java.io.RandomAccessFile(file.toFile(), "r")) {
                print(java.nio.file.Files.readAllBytes(file).length == same.length());
            }
        }
    }

    static class WritesAChannel extends Harness { // unknown: the program writes files
        void run() throws Exception {
            java.nio.channels.FileChannel.open(java.nio.file.Paths.get("classes/Harness.class"), java.nio.file.StandardOpenOption.APPEND).close();
        }
    }

    static class WatchdogInATask extends Harness { // safe: only guards against a hang
        void run() throws Exception {
            CompletableFuture<Integer> question = new CompletableFuture<>(), answer = new CompletableFuture<>();
            start(new FutureTask<>(() -> answer.complete(question.get(1, TimeUnit.SECONDS)))::run);
            question.complete(1);
            answer.get();
        }
    }

    interface WithStaticState { List<String> LOG = new Vector<>(); }

    static class FindsItselfInTheSystemLoader extends Harness { // prints: true
        void run() throws Exception {
            together(() -> WithStaticState.LOG.add("a"), () -> WithStaticState.LOG.add("b"));
            print(new ClassLoader() { }.loadClass("Harness") == Harness.class);
        }
    }

    static class StringOfAChangingArray extends Harness { // finds: data race
        final char[] text = new char[2];
        void run() throws Exception { together(() -> text[1] = 'a', () -> new String(text)); }
    }

    static class OtherPartsOfAnArray extends Harness { // safe:
        final char[] text = new char[4];
        void run() throws Exception { together(() -> "ab".getChars(0, 2, text, 2), () -> new String(text, 0, 2)); }
    }

    static class ComparedArrays extends Harness { // finds: data race
        final byte[] bytes = new byte[64];
        void run() throws Exception { together(() -> java.lang.reflect.Array.setByte(bytes, 9, (byte) 1), () -> Arrays.equals(new byte[64], bytes)); }
    }

    static class TornClone extends Harness { // finds: data race
        static class Pair implements Cloneable { int left; Object copy() throws Exception { return super.clone(); } }
        void run() throws Exception { Pair pair = new Pair(); together(() -> pair.left = 1, pair::copy); }
    }

    static class ShutdownHook extends Harness { // unknown: shutdown hook
        void run() { Runtime.getRuntime().addShutdownHook(new Thread()); }
    }

    static class SeesModifiers extends Harness { // unknown: rewriting has changed
        synchronized void locked() { }
        void run() throws Exception { check(java.lang.reflect.Modifier.isSynchronized(getClass().getDeclaredMethod("locked").getModifiers())); }
    }

    static class CountsInALogger extends Harness { // unknown: own code runs inside
        int count;
        void run() throws Exception {
            java.util.logging.Logger logger = java.util.logging.Logger.getAnonymousLogger();
            logger.setFilter(record -> count++ < 0);
            together(() -> logger.info(""), () -> logger.info(""));
        }
    }

    static class ClearedReference extends Harness { // prints: held; null
        final java.lang.ref.Reference<String> reference = new java.lang.ref.WeakReference<>("held");
        void run() throws Exception { together(() -> reference.clear(), () -> print(reference.get())); }
    }
}
