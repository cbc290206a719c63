// broken: commons-pool:commons-pool:1.5.5
// fixed: commons-pool:commons-pool:1.5.6
// report: POOL-184

import static support.Concurrently.together;

import java.util.NoSuchElementException;
import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/**
 * A borrower that arrives while the evictor examines the only object is not woken when the evictor
 * puts the object back.
 */
public final class PoolEvictStarvation {
    private PoolEvictStarvation() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(new Factory(), 1);
        pool.addObject();
        together(() -> pool.returnObject(pool.borrowObject()), () -> {
            try {
                pool.evict();
            } catch (NoSuchElementException emptied) {
                // Both releases throw this if the pool empties, and their evictor ignores it.
            }
        });
    }

    private static final class Factory extends BasePoolableObjectFactory {
        @Override
        public Object makeObject() {
            return new Object();
        }
    }
}
