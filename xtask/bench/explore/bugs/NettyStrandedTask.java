// broken: io.netty:netty-common:4.1.29.Final
// fixed: io.netty:netty-common:4.1.50.Final
// report: netty/netty#8230

import static support.Concurrently.together;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.NonStickyEventExecutorGroup;
import java.util.concurrent.atomic.AtomicInteger;
import support.Concurrently.Action;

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
        Action submit = () -> executor.execute(ran::incrementAndGet);
        together(submit, submit);
        if (ran.get() != 2) {
            throw new AssertionError(ran + " of 2 tasks ran.");
        }
    }
}
