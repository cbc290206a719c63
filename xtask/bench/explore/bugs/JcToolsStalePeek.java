// broken: org.jctools:jctools-core:3.0.0
// fixed: org.jctools:jctools-core:3.1.0
// report: The fix made MpmcArrayQueue.peek check the consumer index again.

import static support.Concurrently.together;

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
}
