// libraries: ch.qos.logback:logback-classic:1.6.10 ch.qos.logback:logback-core:1.6.10 org.slf4j:slf4j-api:2.0.19
import static support.Concurrently.both;
import static support.Concurrently.expect;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.UnsynchronizedAppenderBase;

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
}
