// broken: commons-pool:commons-pool:1.5.5
// fixed: commons-pool:commons-pool:1.5.6
// report: POOL-184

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

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
