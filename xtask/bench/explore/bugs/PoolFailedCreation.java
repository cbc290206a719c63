// broken: org.apache.commons:commons-pool2:2.4.2
// fixed: org.apache.commons:commons-pool2:2.4.3
// report: POOL-303

import static support.Concurrently.together;

import java.io.IOException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import support.Concurrently.Action;

/**
 * A borrower that finds the last slot taken by a creation in progress waits forever when that
 * creation fails.
 */
public final class PoolFailedCreation {
    private PoolFailedCreation() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig config = new GenericObjectPoolConfig();
        config.setJmxEnabled(false);
        GenericObjectPool<Object> pool = new GenericObjectPool<>(new Factory(), config);
        pool.setMaxTotal(1);
        Action use = () -> {
            try {
                pool.borrowObject();
                throw new AssertionError("The pool lent an object that was never made.");
            } catch (IOException expected) {
                // The factory's failure reaches each borrower.
            }
        };
        together(use, use);
    }

    private static final class Factory extends BasePooledObjectFactory<Object> {
        @Override
        public Object create() throws IOException {
            throw new IOException("The resource is down.");
        }

        @Override
        public PooledObject<Object> wrap(Object object) {
            return new DefaultPooledObject<>(object);
        }
    }
}
