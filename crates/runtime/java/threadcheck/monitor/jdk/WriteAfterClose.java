package threadcheck.monitor.jdk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** A stream, writer or channel was written after it was closed. Several of these lose the data in silence. */
@Protocol("closed, written;"
        + "initial open: written -> open, closed -> shut;"
        + "shut: closed -> shut, written -> bad;"
        + "final bad: closed -> bad, written -> bad;")
final class WriteAfterClose {
    private static final String SINK = "(java.io.OutputStream+ || Appendable+ || java.io.DataOutput+"
            + " || java.nio.channels.WritableByteChannel+ || java.nio.channels.AsynchronousFileChannel+)";
    static final String WRITE = "target(s) && (call(* " + SINK + ".write*(..)) || call(* " + SINK + ".print*(..))"
            + " || call(* " + SINK + ".format(..)) || call(* " + SINK + ".append(..))"
            + " || call(* java.io.BufferedWriter+.newLine()) || call(* java.nio.channels.FileChannel+.transferFrom(..)))";
    static final String FILE_OR_CHANNEL =
            "target(java.io.RandomAccessFile) || target(java.nio.channels.spi.AbstractInterruptibleChannel)"
            + " || target(java.nio.channels.AsynchronousFileChannel)";
    /** By their documentation, the three that are left out work on after {@code close}. */
    static final String CLOSE = "call(* AutoCloseable+.close()) && (target(java.io.OutputStream)"
            + " || target(java.io.Writer) || " + FILE_OR_CHANNEL + ")"
            + " && !target(java.io.ByteArrayOutputStream) && !target(java.io.StringWriter)"
            + " && !target(java.io.CharArrayWriter)";

    private WriteAfterClose() {}

    @OfTheJdk
    @AfterReturning(CLOSE + " && target(s)")
    static void closed(Closeable s) {}

    @UnlessExpected({IOException.class, ClosedChannelException.class})
    @Before(WRITE)
    static void written(Closeable s) {}
}
