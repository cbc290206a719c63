// libraries: ch.qos.logback:logback-classic:1.6.10 ch.qos.logback:logback-core:1.6.10 org.slf4j:slf4j-api:2.0.19
import static support.Concurrently.both;
import static support.Concurrently.expect;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.OutputStreamAppender;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Two threads log a line each to a stream, with the id of their request. The seeded bug keeps the
 * id in a property of the context, which the threads share, in place of the MDC.
 */
public final class LogbackRequestId {
    private LogbackRequestId() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        context.start();
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(context);
        encoder.setPattern(broken ? "%property{request} %msg;" : "%X{request} %msg;");
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
        appender.setContext(context);
        appender.setEncoder(encoder);
        appender.setOutputStream(output);
        appender.start();
        context.getLogger("shop").addAppender(appender);
        both(
                () -> handle(context, "1", "ordered", broken),
                () -> handle(context, "2", "paid", broken));
        context.stop();
        String[] lines = output.toString(StandardCharsets.UTF_8).split(";");
        Arrays.sort(lines);
        expect(List.of("1 ordered", "2 paid"), List.of(lines));
    }

    private static void handle(LoggerContext context, String id, String message, boolean broken) {
        if (broken) {
            context.putProperty("request", id);
        } else {
            context.getMDCAdapter().put("request", id);
        }
        context.getLogger("shop").info(message);
    }
}
