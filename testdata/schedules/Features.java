import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;
import threadcheck.*;
import threadcheck.predicates.*;

/**
 * What the scheduler controls. After `prints:` stand all the outputs of a safe program, after `finds:`
 * what a finding says, and after `unknown:` why there is no verdict. One that `passes:` has no
 * finding, and too many schedules for a test.
 */
public class Features {
    static void print(Object value) { System.out.print(value); }

    static class StaticsAreFresh extends Harness { // prints: 2 1 true 1
        static int count;
        static final List<String> NAMES = new ArrayList<>();
        enum Colour { RED; int uses; }
        static synchronized void add() { count++; }
        void run() throws Exception {
            NAMES.add("one");
            together(StaticsAreFresh::add, StaticsAreFresh::add, () -> Colour.RED.uses++);
            Map<Colour, String> map = new EnumMap<>(Colour.class);
            map.put(Colour.RED, "");
            print(count + " " + NAMES.size() + " " + (map.keySet().iterator().next() == Colour.valueOf("RED")) + " " + Colour.RED.uses);
        }
    }

    static class InterfaceState extends Harness { // prints: 2
        interface Shared { AtomicInteger COUNT = new AtomicInteger(); }
        void run() throws Exception {
            together(() -> Shared.COUNT.incrementAndGet(), () -> Shared.COUNT.incrementAndGet());
            print(Shared.COUNT);
        }
    }

    static class SharedInitialiser extends Harness { // prints: 0; 1
        static volatile int level;
        static class Late { static final int SEEN = level; }
        void run() throws Exception { together(() -> level = 1, () -> check(Late.SEEN < 2)); print(Late.SEEN); }
    }

    static class FailedInitialiser extends Harness { // prints: ExceptionInInitializerError NoClassDefFoundError
        static class Bad { static int value = Integer.parseInt("x"); }
        static String use() { try { return "" + Bad.value; } catch (LinkageError e) { return e.getClass().getSimpleName(); } }
        void run() { print(use() + " " + use()); }
    }

    static class MonitorLeftByThrow extends Harness { // prints: 2
        int count;
        synchronized void fail() { count++; throw new IllegalStateException(); }
        void attempt() { try { fail(); } catch (IllegalStateException expected) { check(!Thread.holdsLock(this)); } }
        void run() throws Exception { together(this::attempt, this::attempt); print(count); }
    }

    static class NotifyPicksAny extends Harness { // prints: ab; ba
        String order = "";
        int waiting;
        synchronized void await(String name) throws InterruptedException { waiting++; wait(); order += name; notify(); }
        synchronized int waiting() { return waiting; }
        void run() throws Exception {
            Thread a = start(() -> await("a"));
            while (waiting() < 1) Thread.sleep(1);
            Thread b = start(() -> await("b"));
            while (waiting() < 2) Thread.sleep(1);
            synchronized (this) { notify(); }
            a.join();
            b.join();
            print(order);
        }
    }

    static class TimeoutsCanExpire extends Harness { // prints: true true false; false true false; false false false
        void run() throws Exception {
            CountDownLatch latch = new CountDownLatch(1);
            start(latch::countDown);
            print(latch.await(999, TimeUnit.MILLISECONDS) + " " + latch.await(1, TimeUnit.SECONDS) + " " + new Semaphore(0).tryAcquire(1, TimeUnit.DAYS));
        }
    }

    static class Interrupts extends Harness { // prints: slept; woken
        void run() throws Exception {
            Thread sleeper = start(() -> { try { Thread.sleep(50); print("slept"); } catch (InterruptedException e) { print("woken"); } });
            sleeper.interrupt();
        }
    }

    static class ThreadsAsTheProgramSeesThem extends Harness { // prints: main Thread-0 own true mine null
        static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
        static class Own extends Thread {
            String seen;
            Own() { super("own"); }
            @Override public void run() { seen = getName() + " " + (Thread.currentThread() == this); LOCAL.set("other"); }
        }
        void run() throws Exception {
            String before = LOCAL.get();
            LOCAL.set("mine");
            Own own = new Own();
            List<Thread> all = Arrays.asList(new Thread(() -> LOCAL.set("x")), own);
            all.forEach(Thread::start);
            for (Thread thread : all) thread.join();
            print(Thread.currentThread().getName() + " " + all.get(0).getName() + " " + own.seen + " " + LOCAL.get() + " " + before);
        }
    }

    static class DaemonMayWait extends Harness { // prints: done
        void run() {
            Thread daemon = new Thread(LockSupport::park);
            daemon.setDaemon(true);
            daemon.start();
            print("done");
        }
    }

    static class Handles extends Harness { // prints: 1 1; 1 2; 2 1; 2 2
        private static final AtomicIntegerFieldUpdater<Handles> UPDATER = AtomicIntegerFieldUpdater.newUpdater(Handles.class, "first");
        private volatile int first;
        volatile int second;
        void run() throws Exception {
            java.lang.reflect.Field field = Handles.class.getDeclaredField("second");
            together(() -> { first++; second++; }, () -> { UPDATER.incrementAndGet(this); field.setInt(this, field.getInt(this) + 1); });
            print(first + " " + second);
        }
    }

    static class UpdateFunctions extends Harness { // prints: 3 {k=2}; 4 {k=2}
        void run() throws Exception {
            AtomicInteger value = new AtomicInteger(1);
            Map<String, Integer> map = new ConcurrentHashMap<>();
            together(() -> { value.updateAndGet(n -> 2 * n); map.merge("k", 1, Integer::sum); }, () -> { value.accumulateAndGet(1, Integer::sum); map.compute("k", (k, n) -> n == null ? 1 : n + 1); });
            print(value + " " + map);
        }
    }

    static class Queues extends Harness { // prints: ab; ba
        void run() throws Exception {
            BlockingQueue<String> direct = new SynchronousQueue<>(), buffer = new LinkedBlockingDeque<>(1);
            start(() -> direct.put("a"));
            String first = direct.take();
            start(() -> buffer.put(first));
            start(() -> buffer.put("b"));
            print(buffer.take() + buffer.take());
        }
    }

    static class Futures extends Harness { // prints: boom cancelled
        void run() throws Exception {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            try { pool.submit(() -> { throw new IllegalStateException("boom"); }).get(); } catch (ExecutionException e) { print(e.getCause().getMessage()); }
            FutureTask<String> blocked = new FutureTask<>(() -> new LinkedBlockingQueue<String>().take());
            pool.execute(blocked);
            blocked.cancel(true);
            pool.shutdown();
            check(pool.awaitTermination(1, TimeUnit.HOURS) && blocked.isCancelled());
            print(" cancelled");
        }
    }

    static class Stages extends Harness { // passes:
        int plain;
        void run() throws Exception {
            ExecutorService pool = Executors.newSingleThreadExecutor();
            CompletableFuture<String> first = new CompletableFuture<>();
            CompletableFuture<Integer> left = CompletableFuture.supplyAsync(() -> { first.complete("a"); return plain = 3; });
            CompletableFuture<Integer> right = CompletableFuture.supplyAsync(() -> { first.complete("b"); return 4; }, pool);
            check(left.thenCombine(right, (a, b) -> plain * b).join() == 12 && first.isDone());
            pool.shutdownNow();
        }
    }

    static class ReadersShare extends Harness { // prints: 12
        void run() throws Exception {
            Map<String, List<Integer>> map = new HashMap<>();
            map.put("k", Arrays.asList(1, 2, 3));
            Map<String, List<Integer>> view = Collections.unmodifiableMap(map);
            AtomicInteger sum = new AtomicInteger();
            together(() -> sum.addAndGet(view.get("k").stream().mapToInt(n -> n).sum()), () -> { for (Map.Entry<String, List<Integer>> entry : map.entrySet()) entry.getValue().forEach(sum::addAndGet); });
            print(sum);
        }
    }

    static class LockedByIdentity extends Harness { // prints: done
        void both(Object a, Object b) {
            boolean inOrder = System.identityHashCode(a) < System.identityHashCode(b);
            synchronized (inOrder ? a : b) { synchronized (inOrder ? b : a) { } }
        }
        void run() throws Exception { Object a = new Object(), b = new Object(); together(() -> both(a, b), () -> both(b, a)); print("done"); }
    }

    static class WideValues extends Harness { // prints: 2 1.5 3
        long total;
        final double[] parts = new double[1];
        void run() throws Exception {
            together(() -> { for (long i = 0; i < 2; i++) total++; }, () -> parts[0] = 1.5);
            print(total + " " + parts[0] + " " + new AtomicLong(1).addAndGet(2));
        }
    }

    static class SeesNames extends Harness { // finds: broke @OnlyThreadWithName("loader") on thread "Thread-0"
        @OnlyThreadWithName("loader") void load() { }
        void run() throws Exception { Thread right = new Thread(this::load, "loader"); right.start(); together(this::load); }
    }

    static class PredicateReadsState extends Harness { // finds: broke @WhileOpen
        @PredicateLink(PredicateReadsState.class) @interface WhileOpen { }
        volatile boolean closed;
        public static boolean check(Object self) { return !((PredicateReadsState) self).closed; }
        @WhileOpen void write() { }
        void run() throws Exception { together(this::write, () -> closed = true); }
    }

    static class Confined extends Harness { // finds: broke @ThreadConfined
        @ThreadConfined void use() { }
        void run() throws Exception { together(this::use, this::use); }
    }

    static class RaceThroughView extends Harness { // finds: data race on HashMap#1
        void run() throws Exception {
            Map<String, String> map = new HashMap<>();
            Set<String> keys = map.keySet();
            together(() -> map.put("k", "v"), () -> String.valueOf(keys));
        }
    }

    static class RaceInCopy extends Harness { // finds: [1]: "Thread-0" calls arraycopy on it
        void run() throws Exception {
            int[] data = new int[3];
            together(() -> System.arraycopy(new int[2], 0, data, 0, 2), () -> check(data[1] == 0), () -> data[2] = 1);
        }
    }

    static class RaceInLookUp extends Harness { // finds: data race on LinkedHashMap
        void run() throws Exception {
            Map<String, String> recent = new LinkedHashMap<>(4, 1, true);
            recent.put("a", "");
            recent.put("b", "");
            together(() -> recent.get("a"), () -> recent.get("b"));
        }
    }

    static class SwallowedAssertion extends Harness { // finds: uncaught java.lang.AssertionError
        void run() { Executors.newFixedThreadPool(1).submit(() -> { assert false; }); }
    }

    static class SpinsForEver extends Harness { // finds: "main" spins on SpinsForEver#1.done
        volatile boolean done;
        void run() { start(() -> { }); while (!done) { } }
    }

    static class CountingLoopHidesNothing extends Harness { // finds: IllegalStateException
        volatile long rounds;
        void run() { start(() -> { while (true) rounds++; }); start(() -> { throw new IllegalStateException(); }); }
    }

    static class Exits extends Harness { // finds: "main" exits (Features.java
        void run() { start(LockSupport::park); System.exit(4); }
    }

    static class Endless extends Harness { // unknown: longer than 20000 steps
        volatile long rounds;
        void run() { start(() -> rounds++); while (true) rounds++; }
    }

    static class BlocksInTheJdk extends Harness { // unknown: blocks in java.net.ServerSocket.accept (Features.java
        void run() throws Exception { new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).accept(); }
    }

    static class ThreadOfTheJdk extends Harness { // prints: 1
        static int ran;
        void run() throws Exception { Executors.newScheduledThreadPool(1).schedule(() -> ran++, 1, TimeUnit.MILLISECONDS).get(); print(ran); }
    }

    static class Chance extends Harness { // unknown: own code draws random numbers
        void run() { check(new Random().nextInt(1000000) != 1); }
    }

    static class Clock extends Harness { // unknown: own code reads the clock
        void run() throws Exception { long start = System.nanoTime(); Thread.sleep(10); check(System.nanoTime() - start >= 10000000); }
    }

    static class Diverges extends Harness { // diverges:
        volatile int value;
        void run() throws Exception {
            // A logger's level is not reset.
            java.util.logging.Logger logger = java.util.logging.Logger.getGlobal();
            int runs = logger.getLevel() == null ? 0 : logger.getLevel().intValue();
            logger.setLevel(java.util.logging.Level.parse("" + (runs + 1)));
            for (int i = 0; i < runs % 11; i++) start(() -> value = 2);
            together(() -> { value = 1; value = 1; }, () -> { value = 3; value = 3; });
        }
    }
}
