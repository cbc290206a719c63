// broken: com.lmax:disruptor:3.3.7
// fixed: com.lmax:disruptor:3.4.2
// report: The fix made BatchEventProcessor.run check for a halt after it clears the alert.

import static support.Concurrently.together;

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
}
