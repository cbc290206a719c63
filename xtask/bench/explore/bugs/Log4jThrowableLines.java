// broken: log4j:log4j:1.2.15
// fixed: log4j:log4j:1.2.16
// report: The fix made ThrowableInformation.getThrowableStrRep synchronized.

import org.apache.log4j.spi.ThrowableInformation;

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
        Task render = () -> {
            for (String line : information.getThrowableStrRep()) {
                if (line == null) {
                    throw new AssertionError("A line of the stack trace is null.");
                }
            }
        };
        together(render, render);
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
