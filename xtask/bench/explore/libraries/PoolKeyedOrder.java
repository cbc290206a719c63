// libraries: org.apache.commons:commons-pool2:2.13.1
import static support.Concurrently.both;
import static support.Concurrently.expect;

import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/**
 * Two threads each need the only buffer of two keys of a keyed pool. The seeded bug borrows the
 * keys in opposite orders, which can deadlock.
 */
public final class PoolKeyedOrder {
    private PoolKeyedOrder() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        GenericKeyedObjectPoolConfig<StringBuffer> config = new GenericKeyedObjectPoolConfig<>();
        config.setMaxTotalPerKey(1);
        config.setJmxEnabled(false);
        try (GenericKeyedObjectPool<String, StringBuffer> pool =
                new GenericKeyedObjectPool<>(new Buffers(), config)) {
            pool.addObject("east");
            pool.addObject("west");
            both(() -> write(pool, "east", "west"), () -> {
                if (broken) {
                    write(pool, "west", "east");
                } else {
                    write(pool, "east", "west");
                }
            });
            expect(0, pool.getNumActive());
            expect("xx", pool.borrowObject("east").toString());
        }
    }

    private static void write(
            GenericKeyedObjectPool<String, StringBuffer> pool, String outer, String inner)
            throws Exception {
        StringBuffer first = pool.borrowObject(outer);
        StringBuffer second = pool.borrowObject(inner);
        first.append('x');
        second.append('x');
        pool.returnObject(inner, second);
        pool.returnObject(outer, first);
    }

    private static final class Buffers extends BaseKeyedPooledObjectFactory<String, StringBuffer> {
        @Override
        public StringBuffer create(String key) {
            return new StringBuffer();
        }

        @Override
        public PooledObject<StringBuffer> wrap(StringBuffer buffer) {
            return new DefaultPooledObject<>(buffer);
        }
    }
}
