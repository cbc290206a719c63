// broken: commons-dbcp:commons-dbcp:1.2.1 commons-pool:commons-pool:1.4
// fixed: commons-dbcp:commons-dbcp:1.3 commons-pool:commons-pool:1.4
// report: DBCP-270

import java.lang.reflect.Proxy;
import java.sql.Connection;
import org.apache.commons.dbcp.PoolableConnectionFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/**
 * Closing a connection locks the connection and then the pool, while the evictor locks the pool and
 * then the connection that it tests.
 */
public final class DbcpEvictorDeadlock {
    private DbcpEvictorDeadlock() {}

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(null);
        pool.setTestWhileIdle(true);
        // The factory installs itself in the pool.
        new PoolableConnectionFactory(DbcpEvictorDeadlock::connect, pool, null, null, false, true);
        Connection connection = (Connection) pool.borrowObject();
        together(connection::close, pool::evict);
    }

    /** A connection that is open, commits automatically and does nothing. */
    private static Connection connect() {
        ClassLoader loader = DbcpEvictorDeadlock.class.getClassLoader();
        Class<?>[] types = {Connection.class};
        return (Connection) Proxy.newProxyInstance(loader, types, (proxy, method, arguments) -> {
            if (method.getReturnType() == boolean.class) {
                return method.getName().equals("getAutoCommit");
            }
            return null;
        });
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
