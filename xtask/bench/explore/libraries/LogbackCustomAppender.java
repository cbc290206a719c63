// libraries: ch.qos.logback:logback-classic:1.6.10 ch.qos.logback:logback-core:1.6.10 org.slf4j:slf4j-api:2.0.19
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Two threads log to an appender that counts events in a plain variable. The seeded bug extends
 * UnsynchronizedAppenderBase in place of AppenderBase, which loses counts.
 */
public final class LogbackCustomAppender {
    private LogbackCustomAppender() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        context.start();
        int[] count = {0};
        Appender<ILoggingEvent> appender;
        if (broken) {
            appender = new UnsynchronizedAppenderBase<>() {
                @Override
                protected void append(ILoggingEvent event) {
                    count[0]++;
                }
            };
        } else {
            appender = new AppenderBase<>() {
                @Override
                protected void append(ILoggingEvent event) {
                    count[0]++;
                }
            };
        }
        appender.setContext(context);
        appender.start();
        context.getLogger("shop").addAppender(appender);
        both(
                () -> context.getLogger("shop.orders").info("ordered"),
                () -> context.getLogger("shop.payments").info("paid"));
        context.stop();
        expect(2, count[0]);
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
