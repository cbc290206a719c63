// libraries: org.apache.commons:commons-pool2:2.13.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * Two threads take turns with the only buffer of a pool. The seeded bug reads the buffer after
 * returning it, when the other thread may have it.
 */
public final class PoolUseAfterReturn {
    private PoolUseAfterReturn() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        GenericObjectPoolConfig<StringBuffer> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(1);
        config.setJmxEnabled(false);
        try (GenericObjectPool<StringBuffer> pool =
                new GenericObjectPool<>(new Buffers(), config)) {
            pool.addObject();
            both(
                    () -> expect("one", render(pool, "one", broken)),
                    () -> expect("two", render(pool, "two", broken)));
            expect(0, pool.getNumActive());
            expect(1, pool.getNumIdle());
        }
    }

    private static String render(GenericObjectPool<StringBuffer> pool, String text, boolean broken)
            throws Exception {
        StringBuffer buffer = pool.borrowObject();
        try {
            buffer.setLength(0);
            buffer.append(text);
            if (!broken) {
                return buffer.toString();
            }
        } finally {
            pool.returnObject(buffer);
        }
        return buffer.toString();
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
