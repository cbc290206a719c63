// broken: log4j:log4j:1.2.13
// fixed: log4j:log4j:1.2.14
// report: The fix made AsyncAppender.isAttached lock the list of appenders.

import static support.Concurrently.together;

import org.apache.log4j.Appender;
import org.apache.log4j.AsyncAppender;
import org.apache.log4j.varia.NullAppender;

/**
 * An asynchronous appender searches its appenders without their lock, and runs past the end of the
 * list when another thread removes one.
 */
public final class Log4jIsAttached {
    private Log4jIsAttached() {}

    public static void main(String[] args) throws Exception {
        AsyncAppender async = new AsyncAppender();
        Appender removed = new NullAppender();
        Appender kept = new NullAppender();
        async.addAppender(removed);
        async.addAppender(kept);
        try {
            together(() -> async.removeAppender(removed), () -> {
                if (!async.isAttached(kept)) {
                    throw new AssertionError("The remaining appender is not attached.");
                }
            });
        } finally {
            async.close();
        }
    }
}
