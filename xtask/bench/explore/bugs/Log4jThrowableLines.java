// broken: log4j:log4j:1.2.15
// fixed: log4j:log4j:1.2.16
// report: The fix made ThrowableInformation.getThrowableStrRep synchronized.

import static support.Concurrently.together;

import org.apache.log4j.spi.ThrowableInformation;
import support.Concurrently.Action;

/**
 * The cached lines of a stack trace are published before they are filled in, so a second appender
 * of the same event can get null lines.
 */
public final class Log4jThrowableLines {
    private Log4jThrowableLines() {}

    public static void main(String[] args) throws Exception {
        Exception logged = new Exception("logged");
        StackTraceElement frame = new StackTraceElement("A", "b", "A.java", 1);
        logged.setStackTrace(new StackTraceElement[] {frame});
        ThrowableInformation information = new ThrowableInformation(logged);
        Action render = () -> {
            for (String line : information.getThrowableStrRep()) {
                if (line == null) {
                    throw new AssertionError("A line of the stack trace is null.");
                }
            }
        };
        together(render, render);
    }
}
