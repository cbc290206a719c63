// libraries: org.jctools:jctools-core:4.0.7
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jctools.queues.MpscArrayQueue;
import org.jctools.queues.SpscArrayQueue;

/**
 * Two threads offer two items each to a queue, and all must arrive. The seeded bug gives the two
 * producers a single-producer queue.
 */
public final class JcToolsProducers {
    private JcToolsProducers() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Queue<Integer> queue = broken ? new SpscArrayQueue<>(8) : new MpscArrayQueue<>(8);
        both(() -> {
            queue.add(1);
            queue.add(2);
        }, () -> {
            queue.add(3);
            queue.add(4);
        });
        List<Integer> items = new ArrayList<>();
        for (Integer item = queue.poll(); item != null; item = queue.poll()) {
            items.add(item);
        }
        items.sort(null);
        expect(List.of(1, 2, 3, 4), items);
    }

    /** Runs the two actions in a thread each, joins the threads and rethrows a failure. */
    private static void both(Action first, Action second) throws Exception {
        FutureTask<Void> one = task(first);
        FutureTask<Void> two = task(second);
        Thread a = new Thread(one, "first");
        Thread b = new Thread(two, "second");
        a.start();
        b.start();
        a.join();
        b.join();
        try {
            one.get();
            two.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            throw (Exception) failure.getCause();
        }
    }

    private static FutureTask<Void> task(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return null;
        });
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private interface Action {
        void run() throws Exception;
    }
}
