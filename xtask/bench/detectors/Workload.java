package detectors;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What the programs share. The first argument of each is the file that gets its live heap. */
final class Workload {
    static final int THREADS = 4;
    /** The benchmark takes this off each time. */
    private static final int CLEARING_MILLISECONDS = 600;
    static final String LOOPBACK = "127.0.0.1";

    /** One thread's part of the work. */
    interface Share {
        long run(int thread) throws Exception;
    }

    private Workload() {}

    /** Runs the share on each of so many threads, and adds up the results. */
    static long sumOver(int threads, Share share) throws InterruptedException, ExecutionException {
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int index = 0; index < threads; index++) {
            int thread = index;
            tasks.add(() -> share.run(thread));
        }
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            long sum = 0;
            for (Future<Long> result : pool.invokeAll(tasks)) {
                sum += result.get();
            }
            return sum;
        } finally {
            pool.shutdown();
        }
    }

    /** A number below the bound. Small ones are far more likely, as with words and cache keys. */
    static int skewed(Random random, int bound) {
        return (int) Math.pow(bound, random.nextDouble()) - 1;
    }

    static void expect(String what, long expected, long actual) {
        if (expected != actual) {
            throw new AssertionError(what + ": expected " + expected + ", but got " + actual);
        }
    }

    /** Adds a line to the file: the bytes of heap in use while {@code data} is reachable. */
    static void recordLiveHeap(String file, Object data) throws IOException, InterruptedException {
        System.gc();
        // What hangs on a cleared weak reference goes only after a thread has come to clear it away.
        Thread.sleep(CLEARING_MILLISECONDS);
        System.gc();
        long bytes = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        Reference.reachabilityFence(data);
        Files.writeString(Path.of(file), bytes + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        System.out.printf("live heap: %.1f MB%n", bytes / 1e6);
    }
}
