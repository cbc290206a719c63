// libraries: org.jctools:jctools-core:4.0.7
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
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
}
