// broken: org.apache.commons:commons-pool2:2.11.1
// fixed: org.apache.commons:commons-pool2:2.12.0
// report: POOL-411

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
