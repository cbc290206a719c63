// broken: io.netty:netty-common:4.1.29.Final
// fixed: io.netty:netty-common:4.1.50.Final
// report: netty/netty#8230

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.NonStickyEventExecutorGroup;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A task that is submitted after the ordered executor finds its queue empty, but before it marks
 * itself idle, never runs.
 */
public final class NettyStrandedTask {
    private NettyStrandedTask() {}

    public static void main(String[] args) throws Exception {
        EventExecutor executor =
                new NonStickyEventExecutorGroup(ImmediateEventExecutor.INSTANCE).next();
        AtomicInteger ran = new AtomicInteger();
        Task submit = () -> executor.execute(ran::incrementAndGet);
        together(submit, submit);
        if (ran.get() != 2) {
            throw new AssertionError(ran + " of 2 tasks ran.");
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
