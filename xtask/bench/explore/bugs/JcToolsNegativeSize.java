// broken: org.jctools:jctools-core:3.0.0
// fixed: org.jctools:jctools-core:3.1.0
// report: The fix made IndexedQueueSizeUtil.size keep its result within bounds.

import static support.Concurrently.together;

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
}
