import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** What the JDK's code touches and waits for. The comments are as in Features.java. */
public class Libraries {
    static void print(Object value) { System.out.print(value); }

    static List<String> list() { return new ArrayList<>(Arrays.asList("a")); }

    static class IteratedWrapper extends Harness { // finds: data race
        final List<String> names = Collections.synchronizedList(list());
        void run() throws Exception { together(() -> new HashSet<>(names), () -> names.add("b")); }
    }

    static class CopiedWrapper extends Harness { // prints: [a]; [a, b]
        final List<String> names = Collections.synchronizedList(list());
        void run() throws Exception { together(() -> print(new ArrayList<>(names)), () -> names.add("b")); }
    }

    static class Formatted extends Harness { // finds: data race
        final List<String> names = list();
        void run() throws Exception { together(() -> String.format("%s", names), () -> names.add("b")); }
    }

    static class PrintedInsideAMap extends Harness { // prints: {1=[0]}; {1=[1]}
        final AtomicInteger count = new AtomicInteger();
        final Map<Integer, Object> map = new TreeMap<>(Collections.singletonMap(1, Arrays.asList(count)));
        void run() throws Exception { together(() -> print(map), count::incrementAndGet); }
    }

    static class HashedKey extends Harness { // finds: data race
        final List<String> key = list();
        void run() throws Exception { together(() -> new HashSet<>().add(key), () -> key.add("b")); }
    }

    static class StoredElement extends Harness { // prints: [a, b]
        final List<String> names = list();
        void run() throws Exception { together(() -> new ArrayList<>().add(names), () -> names.add("b")); print(names); }
    }

    static class InnerArray extends Harness { // finds: data race
        final int[][] grid = new int[1][1];
        void run() throws Exception { int[] row = grid[0]; together(() -> Arrays.deepToString(grid), () -> row[0] = 1); }
    }

    static class EntryInAFunction extends Harness { // finds: data race
        final Map<Integer, Integer> map = new HashMap<>(Collections.singletonMap(1, 1));
        void run() throws Exception { together(() -> map.entrySet().forEach(entry -> entry.setValue(2)), () -> map.get(1)); }
    }

    static class CollectedInto extends Harness { // finds: data race
        final List<String> names = list();
        void run() throws Exception { together(() -> Stream.of("b").collect(Collectors.toCollection(() -> names)), names::size); }
    }

    static class SecondSource extends Harness { // finds: data race
        final List<String> names = list();
        final Stream<String> both = Stream.concat(list().stream(), names.stream());
        void run() throws Exception { together(both::toArray, () -> names.set(0, "b")); }
    }

    static class DuplicateBuffer extends Harness { // finds: data race
        final ByteBuffer buffer = ByteBuffer.allocate(4), copy = buffer.duplicate();
        void run() throws Exception { together(() -> buffer.putInt(0, 1), () -> copy.getInt(0)); }
    }

    static class FormattedInto extends Harness { // finds: data race
        final StringBuilder text = new StringBuilder();
        void run() throws Exception { together(() -> new Formatter(text).format("a"), text::length); }
    }

    static class Halves extends Harness { // prints: [1, 2, 7, 7]
        final int[] all = {2, 1, 0, 0};
        void run() throws Exception { together(() -> Arrays.sort(all, 0, 2), () -> Arrays.fill(all, 2, 4, 7)); print(Arrays.toString(all)); }
    }

    static class OnlyLookedAt extends Harness { // prints: 2
        final Date date = new Date(0);
        final java.io.StringWriter text = new java.io.StringWriter();
        final Queue<Long> sink = new AbstractQueue<Long>() {
            public boolean offer(Long ignored) { return true; }
            public Long poll() { return null; }
            public Long peek() { return null; }
            public int size() { return 0; }
            public Iterator<Long> iterator() { return Collections.emptyIterator(); }
        };
        void use() { sink.add(date.getTime()); text.write(Base64.getEncoder().encode(new byte[1])[0]); }
        void run() throws Exception { together(this::use, this::use); print(text.toString().length()); }
    }

    static class ReaderBehindAWriter extends Harness { // finds: deadlock
        final ReadWriteLock pair = new ReentrantReadWriteLock();
        Work use(Lock lock) { return () -> { lock.lock(); lock.unlock(); }; }
        void run() throws Exception {
            pair.readLock().lock();
            start(use(pair.writeLock()));
            together(use(pair.readLock()));
            pair.readLock().unlock();
        }
    }

    static class UnequalDemands extends Harness { // finds: deadlock
        final Semaphore permits = new Semaphore(1, true);
        void run() throws Exception { together(() -> permits.acquire(2), () -> { permits.acquire(); permits.release(2); }); }
    }

    static class SleepOutlastsATimeout extends Harness { // finds: AssertionError; calls await on CountDownLatch#1 until the time is up
        final CountDownLatch done = new CountDownLatch(1);
        void run() throws Exception {
            start(() -> { Thread.sleep(10_000); done.countDown(); });
            check(done.await(2, TimeUnit.SECONDS));
        }
    }

    static class TimeoutsInOrder extends Harness { // prints: true
        final CountDownLatch done = new CountDownLatch(1);
        void run() throws Exception {
            start(() -> { done.await(1, TimeUnit.SECONDS); Thread.sleep(5_000); done.countDown(); });
            check(done.await(1, TimeUnit.MINUTES));
            print(true);
        }
    }

    static class ClearWaitsForCompute extends Harness { // prints: {}
        final Map<Integer, Integer> map = new ConcurrentHashMap<>(Collections.singletonMap(1, 1));
        void run() throws Exception { together(() -> map.computeIfPresent(1, (key, old) -> 2), map::clear); print(map); }
    }

    static class PoolsQueue extends Harness { // prints: 0
        final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        void run() { new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue).execute(() -> print(queue.size())); }
    }

    static class AssertionInAStage extends Harness { // finds: AssertionError
        void run() { CompletableFuture.runAsync(() -> check(false)); }
    }

    static class HandOverInAPhaser extends Harness { // prints: 0; 1
        final Phaser phaser = new Phaser(2);
        int value;
        void run() throws Exception {
            together(() -> { value = 1; phaser.arrive(); }, () -> { print(phaser.getArrivedParties() == 1 ? value : 0); });
        }
    }
}
