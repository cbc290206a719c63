// broken: com.lmax:disruptor:3.3.7
// fixed: com.lmax:disruptor:3.4.2
// report: The fix made BatchEventProcessor.run check for a halt after it clears the alert.

import com.lmax.disruptor.BatchEventProcessor;
import com.lmax.disruptor.RingBuffer;

/**
 * A processor reports that it runs before it clears the alert of its barrier. A halt in between is
 * lost, and the processor waits forever.
 */
public final class DisruptorLostHalt {
    private DisruptorLostHalt() {}

    public static void main(String[] args) throws Exception {
        RingBuffer<Object> ring = RingBuffer.createSingleProducer(Object::new, 4);
        BatchEventProcessor<Object> processor =
                new BatchEventProcessor<>(ring, ring.newBarrier(), (event, sequence, last) -> {});
        together(processor::run, () -> {
            while (!processor.isRunning()) {
                Thread.yield();
            }
            processor.halt();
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
