// broken: org.apache.commons:commons-pool2:2.11.1
// fixed: org.apache.commons:commons-pool2:2.12.0
// report: POOL-411

import static support.Concurrently.together;

import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/**
 * A thread that deregisters a key checks a stale queue after it upgrades its lock, and removes the
 * queue that a borrower has just registered. The borrower gets an exception.
 */
public final class PoolKeyRemoval {
    private PoolKeyRemoval() {}

    public static void main(String[] args) throws Exception {
        GenericKeyedObjectPoolConfig<Object> config = new GenericKeyedObjectPoolConfig<>();
        config.setJmxEnabled(false);
        GenericKeyedObjectPool<String, Object> pool =
                new GenericKeyedObjectPool<>(new Factory(), config);
        together(() -> pool.clear("key"), () -> {
            pool.clear("key");
            pool.returnObject("key", pool.borrowObject("key"));
        });
    }

    private static final class Factory extends BaseKeyedPooledObjectFactory<String, Object> {
        @Override
        public Object create(String key) {
            return new Object();
        }

        @Override
        public PooledObject<Object> wrap(Object object) {
            return new DefaultPooledObject<>(object);
        }
    }
}
