// broken: commons-pool:commons-pool:1.5.1
// fixed: commons-pool:commons-pool:1.5.2
// report: POOL-147

import static support.Concurrently.together;

import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;
import support.Concurrently.Action;

/**
 * A borrower that is handed a returned object just before it starts to wait misses the notification
 * and waits forever.
 */
public final class PoolMissedReturn {
    private PoolMissedReturn() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(new Factory(), 1);
        Action use = () -> pool.returnObject(pool.borrowObject());
        together(use, use);
    }

    private static final class Factory extends BasePoolableObjectFactory {
        @Override
        public Object makeObject() {
            return new Object();
        }
    }
}
