// broken: org.apache.commons:commons-pool2:2.2
// fixed: org.apache.commons:commons-pool2:2.3
// report: POOL-263

import static support.Concurrently.together;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * An object that is returned while the pool closes stays idle in the closed pool and is never
 * destroyed.
 */
public final class PoolCloseLeak {
    private PoolCloseLeak() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig config = new GenericObjectPoolConfig();
        config.setJmxEnabled(false);
        GenericObjectPool<Object> pool = new GenericObjectPool<>(new Factory(), config);
        Object held = pool.borrowObject();
        together(() -> pool.returnObject(held), pool::close);
        if (pool.getDestroyedCount() != 1) {
            throw new AssertionError(pool.getDestroyedCount() + " objects were destroyed.");
        }
    }

    private static final class Factory extends BasePooledObjectFactory<Object> {
        @Override
        public Object create() {
            return new Object();
        }

        @Override
        public PooledObject<Object> wrap(Object object) {
            return new DefaultPooledObject<>(object);
        }
    }
}
