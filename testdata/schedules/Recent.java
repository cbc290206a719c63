import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import threadcheck.predicates.*;

/** As Features.java, for what Java 8 lacks. */
public class Recent {
    static class VirtualThreads extends Harness { // prints: true 1; true 2
        volatile int count;
        @OnlyVirtualThread void add() { count++; }
        void run() throws Exception {
            Thread first = Thread.ofVirtual().name("first").start(this::add), second = Thread.startVirtualThread(this::add);
            first.join();
            second.join();
            System.out.print(first.isVirtual() + " " + count);
        }
    }

    static class VarHandles extends Harness { // prints: Winner[name=a]; Winner[name=b]
        record Winner(String name) { }
        private volatile Winner winner;
        void run() throws Exception {
            VarHandle handle = MethodHandles.lookup().findVarHandle(VarHandles.class, "winner", Winner.class);
            together(() -> handle.compareAndSet(this, null, new Winner("a")), () -> handle.compareAndSet(this, null, new Winner("b")));
            System.out.print(switch ((Object) winner) { case Winner it -> it; default -> "none"; });
        }
    }

    static class PoolAsResource extends Harness { // prints: [1, 2]; [2, 1]
        void run() {
            Queue<Integer> order = new ConcurrentLinkedQueue<>();
            try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
                List.of(1, 2).forEach(number -> pool.execute(() -> order.add(number)));
            }
            System.out.print(order);
        }
    }

    static class ThreadPerTask extends Harness { // prints: 3
        void run() throws Exception {
            try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
                System.out.print(pool.submit(() -> Thread.currentThread().isVirtual() ? 3 : 0).get());
            }
        }
    }

    static class PublishedOpaquely extends Harness { // unknown: plain or opaque access
        final java.util.concurrent.atomic.AtomicBoolean ready = new java.util.concurrent.atomic.AtomicBoolean();
        int data;
        void run() throws Exception { together(() -> { data = 1; ready.setOpaque(true); }, () -> check(!ready.getOpaque() || data == 1)); }
    }
}
