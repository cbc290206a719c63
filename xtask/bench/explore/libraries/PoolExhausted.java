// libraries: org.apache.commons:commons-pool2:2.13.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import support.Concurrently.Action;

/**
 * Two threads use a pool of one buffer that does not block, and skip their work if it is exhausted.
 * The seeded bug is a check-then-act: getNumIdle and then borrowObject, in place of catching the
 * exception.
 */
public final class PoolExhausted {
    private PoolExhausted() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        GenericObjectPoolConfig<StringBuffer> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(1);
        config.setBlockWhenExhausted(false);
        config.setJmxEnabled(false);
        try (GenericObjectPool<StringBuffer> pool =
                new GenericObjectPool<>(new Buffers(), config)) {
            pool.addObject();
            AtomicInteger served = new AtomicInteger();
            Action work = () -> {
                StringBuffer buffer = tryBorrow(pool, broken);
                if (buffer != null) {
                    buffer.append('x');
                    served.incrementAndGet();
                    pool.returnObject(buffer);
                }
            };
            both(work, work);
            expect(0, pool.getNumActive());
            expect(served.get(), pool.borrowObject().length());
        }
    }

    private static StringBuffer tryBorrow(GenericObjectPool<StringBuffer> pool, boolean broken)
            throws Exception {
        if (broken) {
            return pool.getNumIdle() > 0 ? pool.borrowObject() : null;
        }
        try {
            return pool.borrowObject();
        } catch (NoSuchElementException exhausted) {
            return null;
        }
    }

    private static final class Buffers extends BasePooledObjectFactory<StringBuffer> {
        @Override
        public StringBuffer create() {
            return new StringBuffer();
        }

        @Override
        public PooledObject<StringBuffer> wrap(StringBuffer buffer) {
            return new DefaultPooledObject<>(buffer);
        }
    }
}
