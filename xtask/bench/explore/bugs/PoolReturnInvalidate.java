// broken: org.apache.commons:commons-pool2:2.12.1
// fixed: org.apache.commons:commons-pool2:2.13.0
// report: POOL-419

import static support.Concurrently.together;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * An object that is invalidated while it is being returned joins the idle objects after its
 * destruction, and the count of active objects turns negative.
 */
public final class PoolReturnInvalidate {
    private PoolReturnInvalidate() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig<Object> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        GenericObjectPool<Object> pool = new GenericObjectPool<>(new Factory(), config);
        Object held = pool.borrowObject();
        together(() -> pool.invalidateObject(held), () -> {
            try {
                pool.returnObject(held);
            } catch (IllegalStateException invalidated) {
                // The pool may refuse an object that is already invalid.
            }
        });
        if (pool.getNumActive() != 0) {
            throw new AssertionError(pool.getNumActive() + " objects are active.");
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
