// libraries: org.jctools:jctools-core:4.0.7
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.queues.MpmcArrayQueue;
import support.Concurrently.Action;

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
}
