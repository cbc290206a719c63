// libraries: ch.qos.logback:logback-classic:1.6.10 ch.qos.logback:logback-core:1.6.10 org.slf4j:slf4j-api:2.0.19
import static support.Concurrently.both;
import static support.Concurrently.expect;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Two threads log two events each through an asynchronous appender with a short queue, and none may
 * be lost. The seeded bug sets neverBlock, which drops events when the worker falls behind.
 */
public final class LogbackAsyncAppender {
    private LogbackAsyncAppender() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        context.start();
        Queue<String> messages = new ConcurrentLinkedQueue<>();
        AppenderBase<ILoggingEvent> sink = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                messages.add(event.getFormattedMessage());
            }
        };
        sink.setContext(context);
        sink.start();
        AsyncAppender async = new AsyncAppender();
        async.setContext(context);
        async.setQueueSize(3);
        async.setDiscardingThreshold(0);
        async.setNeverBlock(broken);
        // With no limit on the time to flush, stop waits for every queued event.
        async.setMaxFlushTime(0);
        async.addAppender(sink);
        async.start();
        Logger audit = context.getLogger("audit");
        audit.addAppender(async);
        both(() -> {
            audit.info("a");
            audit.info("b");
        }, () -> {
            audit.info("c");
            audit.info("d");
        });
        context.stop();
        List<String> logged = new ArrayList<>(messages);
        logged.sort(null);
        expect(List.of("a", "b", "c", "d"), logged);
    }
}
