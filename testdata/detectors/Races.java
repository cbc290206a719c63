// jdk: 8 17 25
import static cases.Cases.*;

import java.text.SimpleDateFormat;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import threadcheck.testing.Turns;

/** Each racy variable has just the two marked accesses. */
public class Races {
    public static void main(String[] args) { runAll(Races.class); }

    static class Box { int value; long wide; double real; Box next; volatile boolean flag, otherFlag; }
    static class Heir extends Box {}

    static void writeThenWrite() throws Exception {
        Box b = new Box();
        inTurn(
            () -> b.value = 1, // race
            () -> b.value = 2); // race
    }

    static void writeThenRead() throws Exception {
        Box b = new Box();
        inTurn(
            () -> b.value = 1, // race
            () -> use(b.value)); // race
    }

    static void readThenWrite() throws Exception {
        Box b = new Box();
        inTurn(
            () -> use(b.value), // race
            () -> b.value = 1); // race
    }

    static void writeOrderedAfterOneOfTwoReads() throws Exception {
        Box b = new Box();
        inTurn(
            () -> use(b.value), // race
            () -> { use(b.value); b.flag = true; },
            () -> { check(b.flag); b.value = 1; }); // race
    }

    static int counter;

    static void staticField() throws Exception {
        inTurn(
            () -> counter = 1, // race
            () -> use(counter)); // race
    }

    static void wideFields() throws Exception {
        Box b = new Box();
        inTurn(
            () -> b.wide = 1, // race
            () -> use(b.wide), // race
            () -> b.real = 1, // race
            () -> b.real = 2); // race
    }

    static void inheritedField() throws Exception {
        Heir heir = new Heir();
        Box box = heir;
        inTurn(
            () -> heir.value = 1, // race
            () -> use(box.value)); // race
    }

    static void arrays() throws Exception {
        boolean[] booleans = new boolean[2];
        byte[] bytes = new byte[2];
        char[] chars = new char[2];
        short[] shorts = new short[2];
        int[] ints = new int[100_000];
        long[] longs = new long[2];
        float[] floats = new float[2];
        double[] doubles = new double[2];
        String[] strings = new String[2];
        int[][] rows = new int[2][2];
        inTurn(() -> {
            booleans[1] = true; // race
            bytes[1] = 1; // race
            chars[1] = 1; // race
            shorts[1] = 1; // race
            ints[99_999] = 1; // race
            longs[1] = 1; // race
            floats[1] = 1; // race
            doubles[1] = 1; // race
            strings[1] = ""; // race
            rows[1][1] = 1; // race
        }, () -> {
            use(booleans[1]); // race
            use(bytes[1]); // race
            use(chars[1]); // race
            use(shorts[1]); // race
            use(ints[99_999]); // race
            use(longs[1]); // race
            use(floats[1]); // race
            use(doubles[1]); // race
            use(strings[1]); // race
            use(rows[1][1]); // race
        });
    }

    static void arrayCopy() throws Exception {
        int[] source = new int[4];
        int[] target = new int[4];
        inTurn(
            () -> System.arraycopy(new int[4], 0, target, 1, 2), // race
            () -> use(target[2]), // race
            () -> source[2] = 1, // race
            () -> System.arraycopy(source, 1, new int[4], 0, 2)); // race
    }

    static void wrongLock() throws Exception {
        Box b = new Box();
        Object other = new Object();
        inTurn(
            () -> { synchronized (b) { b.value = 1; } }, // race
            () -> { synchronized (other) { b.value = 2; } }); // race
    }

    static void writeAfterUnlocking() throws Exception {
        Box b = new Box();
        Lock lock = new ReentrantLock();
        inTurn(
            () -> { lock.lock(); lock.unlock(); b.value = 1; }, // race
            () -> { lock.lock(); use(b.value); lock.unlock(); }); // race
    }

    static void wrongVolatile() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; b.flag = true; }, // race
            () -> { use(b.otherFlag); use(b.value); }); // race
    }

    static void wrongAtomicElement() throws Exception {
        Box b = new Box();
        AtomicIntegerArray flags = new AtomicIntegerArray(2);
        inTurn(
            () -> { b.value = 1; flags.set(0, 1); }, // race
            () -> { flags.get(1); use(b.value); }); // race
    }

    /** Both hold the lock before either writes, since its state orders an unlock before any later lock. */
    static void writeUnderAReadLock() throws Exception {
        Box b = new Box();
        Lock read = new ReentrantReadWriteLock().readLock();
        Turns turns = new Turns();
        together(() -> {
            read.lock();
            turns.next();
            turns.await(2);
            b.value = 1; // race
            turns.next();
            turns.await(4);
            read.unlock();
        }, () -> {
            turns.await(1);
            read.lock();
            turns.next();
            turns.await(3);
            b.value = 2; // race
            turns.next();
            read.unlock();
        });
    }

    static class Lazy {
        Object instance;

        Object get() {
            Object seen = instance; // race
            if (seen != null) return seen;
            synchronized (this) {
                if (instance == null) {
                    instance = new Object(); // race
                }
                return instance;
            }
        }
    }

    static void brokenDoubleCheckedLocking() throws Exception {
        Lazy lazy = new Lazy();
        inTurn(lazy::get, lazy::get);
    }

    static class Escaping {
        final Thread reader;
        int size;

        Escaping(Turns turns) {
            reader = start(() -> { turns.await(1); use(size); }); // race
            size = 1; // race
            turns.next();
        }
    }

    static void thisEscapesFromAConstructor() throws Exception {
        new Escaping(new Turns()).reader.join();
    }

    static void tasksOfAPool() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.execute(() -> { turns.await(2); b.value = 1; turns.next(); turns.await(4); }); // race
        pool.execute(() -> { turns.await(1); turns.next(); turns.await(3); b.value = 2; turns.next(); }); // race
        turns.next();
        turns.await(4);
        pool.shutdown();
    }

    static void writeAfterSubmitting() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        ExecutorService pool = new ForkJoinPool(1);
        pool.execute(() -> { turns.await(1); use(b.value); turns.next(); }); // race
        b.value = 1; // race
        turns.next();
        turns.await(2);
        pool.shutdown();
    }

    // What the JDK does for its own sake hides no race.

    static void despitePrinting() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; System.out.println("first"); }, // race
            () -> { System.out.println("second"); use(b.value); }); // race
    }

    static class First {}
    static class Second {}

    static void despiteClassLoading() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; use(new First()); }, // race
            () -> { use(new Second()); use(b.value); }); // race
    }

    static void despiteLinking() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; Runnable r = () -> use("a" + b.wide + b.real); r.run(); }, // race
            () -> { Runnable r = () -> use("b" + b.wide + b.real); r.run(); use(b.value); }); // race
    }

    static void despiteFormatting() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; use(String.format("%d %.1f", 1, 1.0)); }, // race
            () -> { use(String.format("%d %.1f", 2, 2.0)); use(b.value); }); // race
    }

    static void despiteRandomNumbers() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; use(Math.random()); }, // race
            () -> { use(Math.random()); use(b.value); }); // race
    }

    static void despiteExceptions() throws Exception {
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; use(new Exception().getStackTrace()); }, // race
            () -> { use(new Exception().getStackTrace()); use(b.value); }); // race
    }

    static void despiteOneThreadEndingBeforeTheNextStarts() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        Thread first = start(() -> { b.value = 1; turns.next(); }); // race
        turns.await(1);
        Thread.sleep(20);
        start(() -> use(b.value)).join(); // race
        first.join();
    }

    // Unsafe objects of the JDK

    static void sharedHashMap() throws Exception {
        Map<String, String> map = new HashMap<>();
        inTurn(
            () -> map.put("key", "value"), // race
            () -> map.get("key")); // race
    }

    static void sharedArrayList() throws Exception {
        List<String> list = new ArrayList<>();
        inTurn(
            () -> list.add("first"), // race
            () -> list.add("second")); // race
    }

    static void sharedDateFormat() throws Exception {
        SimpleDateFormat format = new SimpleDateFormat("yyyy");
        inTurn(
            () -> format.format(new Date(0)), // race
            () -> format.format(new Date(1))); // race
    }

    static void sharedStringBuilder() throws Exception {
        StringBuilder text = new StringBuilder();
        inTurn(
            () -> text.append("first"), // race
            () -> text.append("second")); // race
    }

    static void readsOfAnAccessOrderedMap() throws Exception {
        Map<String, String> cache = new LinkedHashMap<>(4, 1, true);
        cache.put("first", "");
        cache.put("second", "");
        inTurn(
            () -> cache.get("first"), // race
            () -> cache.get("second")); // race
    }

    private static List<Integer> twoNumbers() { return new ArrayList<>(Arrays.asList(2, 1)); }

    static void methodReferenceOnAList() throws Exception {
        List<Integer> list = twoNumbers();
        inTurn(
            () -> Arrays.asList(3).forEach(list::add), // race
            () -> Arrays.asList(4).forEach(list::add)); // race
    }

    static void removalThroughAnIterator() throws Exception {
        List<Integer> list = twoNumbers();
        Iterator<Integer> numbers = list.iterator();
        numbers.next();
        inTurn(
            () -> numbers.remove(), // race
            () -> use(list.size())); // race
    }

    static void viewsOfAMapAndASet() throws Exception {
        Map<Integer, Integer> map = new HashMap<>();
        Set<Integer> keys = map.keySet();
        inTurn(
            () -> map.put(1, 1), // race
            () -> use(keys.contains(1))); // race
        Set<Integer> set = new HashSet<>();
        Set<Integer> view = Collections.unmodifiableSet(set);
        inTurn(
            () -> set.add(1), // race
            () -> use(view.size())); // race
    }

    static void listAsAnArgument() throws Exception {
        List<Integer> copied = twoNumbers(), added = twoNumbers();
        inTurn(
            () -> Collections.sort(copied), // race
            () -> use(new ArrayList<>(copied))); // race
        inTurn(
            () -> added.clear(), // race
            () -> twoNumbers().addAll(added)); // race
    }

    static void despiteLogging() throws Exception {
        java.util.logging.Logger log = java.util.logging.Logger.getLogger("races");
        java.io.PrintWriter console = new java.io.PrintWriter(System.out, true);
        Box b = new Box();
        inTurn(
            () -> { b.value = 1; log.info("first"); console.println("first"); }, // race
            () -> { log.info("second"); console.println("second"); b.value = 2; }); // race
    }

    static void despiteAPoolsShutdown() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        // The worker stays idle until the read, as its end would order that.
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<Runnable>() {
            @Override public Runnable take() throws InterruptedException { turns.next(); turns.await(2); return super.take(); }
        };
        ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
        pool.execute(() -> b.value = 1); // race
        turns.await(1);
        pool.shutdown();
        use(b.value); // race
        turns.next();
    }
}
