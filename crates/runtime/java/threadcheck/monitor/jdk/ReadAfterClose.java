package threadcheck.monitor.jdk;

import java.io.Closeable;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** A stream or reader was read after it was closed. Those whose {@code close} does nothing are left out. */
@Protocol("closed, read;"
        + "initial open: read -> open, closed -> shut;"
        + "shut: closed -> shut, read -> bad;"
        + "final bad: closed -> bad, read -> bad;")
final class ReadAfterClose {
    private ReadAfterClose() {}

    @OfTheJdk
    @AfterReturning("call(* AutoCloseable+.close()) && target(s) && (target(java.io.FileInputStream)"
            + " || target(java.io.BufferedInputStream) || target(java.util.zip.InflaterInputStream)"
            + " || target(java.io.InputStreamReader) || target(java.io.BufferedReader) || target(java.io.StringReader))")
    static void closed(Closeable s) {}

    @Before("target(s) && (call(* (java.io.InputStream+ || java.io.Reader+).read*(..))"
            + " || call(* (java.io.InputStream+ || java.io.Reader+).skip*(..))"
            + " || call(* (java.io.InputStream+ || java.io.Reader+).transferTo(..)))")
    static void read(Closeable s) {}
}
