// broken: io.netty:netty-common:4.1.31.Final
// fixed: io.netty:netty-common:4.1.32.Final
// report: netty/netty#8583

import io.netty.util.AbstractReferenceCounted;
import io.netty.util.IllegalReferenceCountException;
import io.netty.util.ReferenceCounted;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A failing retain raises the count of a freed object for a moment. A second retain then succeeds,
 * and the object is freed twice.
 */
public final class NettyResurrection {
    private NettyResurrection() {}

    public static void main(String[] args) throws Exception {
        Resource resource = new Resource();
        Task use = () -> {
            try {
                resource.retain();
            } catch (IllegalReferenceCountException freed) {
                return;
            }
            resource.release();
        };
        together(resource::release, use, use);
        if (resource.freed.get() != 1) {
            throw new AssertionError("The resource was freed " + resource.freed + " times.");
        }
    }

    private static final class Resource extends AbstractReferenceCounted {
        final AtomicInteger freed = new AtomicInteger();

        @Override
        protected void deallocate() {
            freed.incrementAndGet();
        }

        @Override
        public ReferenceCounted touch(Object hint) {
            return this;
        }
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
