// broken: io.netty:netty-common:4.1.31.Final
// fixed: io.netty:netty-common:4.1.32.Final
// report: netty/netty#8583

import static support.Concurrently.together;

import io.netty.util.AbstractReferenceCounted;
import io.netty.util.IllegalReferenceCountException;
import io.netty.util.ReferenceCounted;
import java.util.concurrent.atomic.AtomicInteger;
import support.Concurrently.Action;

/**
 * A failing retain raises the count of a freed object for a moment. A second retain then succeeds,
 * and the object is freed twice.
 */
public final class NettyResurrection {
    private NettyResurrection() {}

    public static void main(String[] args) throws Exception {
        Resource resource = new Resource();
        Action use = () -> {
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
}
