// broken: commons-pool:commons-pool:1.5.4
// fixed: commons-pool:commons-pool:1.5.5
// report: POOL-162

import java.util.concurrent.FutureTask;
import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/**
 * A borrower that is interrupted while it waits stays in the queue. The next returned object goes
 * to it and is lost, so later borrowers wait forever.
 */
public final class PoolInterruptLeak {
    private PoolInterruptLeak() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(new Factory(), 1);
        Object held = pool.borrowObject();
        FutureTask<Boolean> use = new FutureTask<>(() -> {
            try {
                pool.returnObject(pool.borrowObject());
                return true;
            } catch (InterruptedException cancelled) {
                return false;
            }
        });
        Thread borrower = new Thread(use);
        borrower.start();
        borrower.interrupt();
        pool.returnObject(held);
        borrower.join();
        use.get();
        pool.returnObject(pool.borrowObject());
    }

    private static final class Factory extends BasePoolableObjectFactory {
        @Override
        public Object makeObject() {
            return new Object();
        }
    }
}
