package threadcheck.monitor.jdk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** One of the JDK's streams or writers was written after the one beneath it was closed. */
@Protocol("wrapped, closed, written;"
        + "initial start: wrapped -> start, closed -> start, written -> start, wrapped -> open;"
        + "open: written -> open, closed -> shut;"
        + "shut: closed -> shut, written -> bad;"
        + "final bad: closed -> bad, written -> bad;")
final class WriteAfterInnerClose {
    private WriteAfterInnerClose() {}

    @AfterReturning(value = "call(((java.io.OutputStream+ || java.io.Writer+) && (java..* || javax..*)).new(..))"
            + " && args(file, ..)", returning = "s")
    static void wrapped(Closeable file, Closeable s) {}

    @OfTheJdk
    @AfterReturning(WriteAfterClose.CLOSE + " && target(file)")
    static void closed(Closeable file) {}

    @UnlessExpected({IOException.class, ClosedChannelException.class})
    @Before(WriteAfterClose.WRITE)
    static void written(Closeable s) {}
}
