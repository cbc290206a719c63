// broken: commons-dbcp:commons-dbcp:1.2.1 commons-pool:commons-pool:1.4
// fixed: commons-dbcp:commons-dbcp:1.3 commons-pool:commons-pool:1.4
// report: DBCP-270

import static support.Concurrently.together;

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
}
