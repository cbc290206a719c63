// libraries: org.apache.commons:commons-pool2:2.13.1
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/**
 * Two threads each need the only buffer of two keys of a keyed pool. The seeded bug borrows the
 * keys in opposite orders, which can deadlock.
 */
public final class PoolKeyedOrder {
    private PoolKeyedOrder() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        GenericKeyedObjectPoolConfig<StringBuffer> config = new GenericKeyedObjectPoolConfig<>();
        config.setMaxTotalPerKey(1);
        config.setJmxEnabled(false);
        try (GenericKeyedObjectPool<String, StringBuffer> pool =
                new GenericKeyedObjectPool<>(new Buffers(), config)) {
            pool.addObject("east");
            pool.addObject("west");
            both(() -> write(pool, "east", "west"), () -> {
                if (broken) {
                    write(pool, "west", "east");
                } else {
                    write(pool, "east", "west");
                }
            });
            expect(0, pool.getNumActive());
            expect("xx", pool.borrowObject("east").toString());
        }
    }

    private static void write(
            GenericKeyedObjectPool<String, StringBuffer> pool, String outer, String inner)
            throws Exception {
        StringBuffer first = pool.borrowObject(outer);
        StringBuffer second = pool.borrowObject(inner);
        first.append('x');
        second.append('x');
        pool.returnObject(inner, second);
        pool.returnObject(outer, first);
    }

    private static final class Buffers extends BaseKeyedPooledObjectFactory<String, StringBuffer> {
        @Override
        public StringBuffer create(String key) {
            return new StringBuffer();
        }

        @Override
        public PooledObject<StringBuffer> wrap(StringBuffer buffer) {
            return new DefaultPooledObject<>(buffer);
        }
    }

    /** Runs the two actions in a thread each, joins the threads and rethrows a failure. */
    private static void both(Action first, Action second) throws Exception {
        FutureTask<Void> one = task(first);
        FutureTask<Void> two = task(second);
        Thread a = new Thread(one, "first");
        Thread b = new Thread(two, "second");
        a.start();
        b.start();
        a.join();
        b.join();
        try {
            one.get();
            two.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            throw (Exception) failure.getCause();
        }
    }

    private static FutureTask<Void> task(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return null;
        });
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private interface Action {
        void run() throws Exception;
    }
}
