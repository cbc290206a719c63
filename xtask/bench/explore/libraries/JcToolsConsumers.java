// libraries: org.jctools:jctools-core:4.0.7
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.queues.MpmcArrayQueue;

/**
 * Two threads drain a queue of three items. The seeded bug is a check-then-act: isEmpty and then
 * remove, which throws if the other consumer took the last item.
 */
public final class JcToolsConsumers {
    private JcToolsConsumers() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Queue<Integer> queue = new MpmcArrayQueue<>(4);
        queue.addAll(List.of(1, 2, 4));
        AtomicInteger sum = new AtomicInteger();
        Action drain = () -> {
            if (broken) {
                while (!queue.isEmpty()) {
                    sum.addAndGet(queue.remove());
                }
            } else {
                for (Integer item = queue.poll(); item != null; item = queue.poll()) {
                    sum.addAndGet(item);
                }
            }
        };
        both(drain, drain);
        expect(7, sum.get());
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
