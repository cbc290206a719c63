package threadcheck.monitor.jdk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** A stream, reader or channel was read after it was closed, unless its {@code close} does nothing. */
@Protocol("closed, read;"
        + "initial open: read -> open, closed -> shut;"
        + "shut: closed -> shut, read -> bad;"
        + "final bad: closed -> bad, read -> bad;")
final class ReadAfterClose {
    private static final String SOURCE = "(java.io.InputStream+ || Readable+ || java.io.DataInput+"
            + " || java.nio.channels.ReadableByteChannel+ || java.nio.channels.AsynchronousFileChannel+)";

    private ReadAfterClose() {}

    @OfTheJdk
    @AfterReturning("call(* AutoCloseable+.close()) && target(s) && (target(java.io.InputStream)"
            + " || target(java.io.Reader) || " + WriteAfterClose.FILE_OR_CHANNEL + ")"
            + " && !target(java.io.ByteArrayInputStream) && !target(java.io.StringBufferInputStream)")
    static void closed(Closeable s) {}

    @UnlessExpected({IOException.class, ClosedChannelException.class})
    @Before("target(s) && (call(* " + SOURCE + ".read*(..)) || call(* " + SOURCE + ".skip*(..))"
            + " || call(* " + SOURCE + ".transferTo(..)) || call(* java.io.BufferedReader+.lines()))")
    static void read(Closeable s) {}
}
