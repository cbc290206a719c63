// broken: org.apache.commons:commons-pool2:2.2
// fixed: org.apache.commons:commons-pool2:2.3
// report: POOL-263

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
