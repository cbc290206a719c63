package threadcheck.monitor.jdk;

import java.io.Closeable;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** A stream or writer was written after it was closed. Several of these lose the data in silence. */
@Protocol("closed, written;"
        + "initial open: written -> open, closed -> shut;"
        + "shut: closed -> shut, written -> bad;"
        + "final bad: closed -> bad, written -> bad;")
final class WriteAfterClose {
    static final String WRITE = "(call(* (java.io.OutputStream+ || java.io.Writer+).write*(..))"
            + " || call(* (java.io.OutputStream+ || java.io.Writer+).print*(..))"
            + " || call(* (java.io.OutputStream+ || java.io.Writer+).format(..))"
            + " || call(* (java.io.OutputStream+ || java.io.Writer+).append(..))) && target(s)";

    private WriteAfterClose() {}

    @OfTheJdk
    @AfterReturning("call(* AutoCloseable+.close()) && target(s) && (target(java.io.FileOutputStream)"
            + " || target(java.io.BufferedOutputStream) || target(java.io.PrintStream)"
            + " || target(java.util.zip.DeflaterOutputStream) || target(java.io.OutputStreamWriter)"
            + " || target(java.io.BufferedWriter) || target(java.io.PrintWriter))")
    static void closed(Closeable s) {}

    @Before(WRITE)
    static void written(Closeable s) {}
}
