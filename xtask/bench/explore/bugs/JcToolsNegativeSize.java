// broken: org.jctools:jctools-core:3.0.0
// fixed: org.jctools:jctools-core:3.1.0
// report: The fix made IndexedQueueSizeUtil.size keep its result within bounds.

import java.util.Queue;
import org.jctools.queues.SpscArrayQueue;

/**
 * The consumer can take an element before the producer advances its index, and the size of the
 * queue is then negative.
 */
public final class JcToolsNegativeSize {
    private JcToolsNegativeSize() {}

    public static void main(String[] args) throws Exception {
        Queue<Integer> queue = new SpscArrayQueue<>(4);
        together(() -> queue.add(1), () -> {
            queue.poll();
            int size = queue.size();
            if (size < 0) {
                throw new AssertionError("The size is " + size + ".");
            }
        });
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
