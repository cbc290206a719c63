// broken: org.jctools:jctools-core:3.0.0
// fixed: org.jctools:jctools-core:3.1.0
// report: The fix made MpmcArrayQueue.peek check the consumer index again.

import java.util.Queue;
import org.jctools.queues.MpmcArrayQueue;

/**
 * A peek reads a slot that has been consumed and refilled since it read the index, and returns an
 * element that was never the head.
 */
public final class JcToolsStalePeek {
    private JcToolsStalePeek() {}

    public static void main(String[] args) throws Exception {
        Queue<Integer> queue = new MpmcArrayQueue<>(2);
        queue.add(1);
        queue.add(2);
        together(() -> {
            queue.remove();
            queue.add(3);
        }, () -> {
            int head = queue.element();
            if (head != 1 && head != 2) {
                throw new AssertionError(head + " was never the head.");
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
