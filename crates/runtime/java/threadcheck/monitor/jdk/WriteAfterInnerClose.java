package threadcheck.monitor.jdk;

import java.io.Closeable;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** A buffer or printer was written after the file beneath it was closed. */
@Protocol("wrapped, closed, written;"
        + "initial start: wrapped -> start, closed -> start, written -> start, wrapped -> open;"
        + "open: written -> open, closed -> shut;"
        + "shut: closed -> shut, written -> bad;"
        + "final bad: closed -> bad, written -> bad;")
final class WriteAfterInnerClose {
    private WriteAfterInnerClose() {}

    @AfterReturning(value = "call((java.io.BufferedOutputStream || java.io.DataOutputStream || java.io.PrintStream"
            + " || java.io.OutputStreamWriter || java.io.BufferedWriter || java.io.PrintWriter).new(..))"
            + " && args(file, ..)", returning = "s")
    static void wrapped(Closeable file, Closeable s) {}

    @OfTheJdk
    @AfterReturning("call(* AutoCloseable+.close()) && target(file)"
            + " && (target(java.io.FileOutputStream) || target(java.io.FileWriter))")
    static void closed(Closeable file) {}

    @Before(WriteAfterClose.WRITE)
    static void written(Closeable s) {}
}
