// broken: commons-codec:commons-codec:1.6
// fixed: commons-codec:commons-codec:1.7
// report: CODEC-96

import java.nio.charset.StandardCharsets;
import org.apache.commons.codec.binary.Base64;

/**
 * An encoder keeps its buffer and position in fields, so threads that share it corrupt each other's
 * results.
 */
public final class CodecSharedBase64 {
    private CodecSharedBase64() {}

    public static void main(String[] args) throws Exception {
        Base64 codec = new Base64();
        together(() -> check(codec, "one", "b25l"), () -> check(codec, "two", "dHdv"));
    }

    private static void check(Base64 codec, String text, String expected) {
        byte[] encoded = codec.encode(text.getBytes(StandardCharsets.US_ASCII));
        String actual = new String(encoded, StandardCharsets.US_ASCII);
        if (!actual.equals(expected)) {
            throw new AssertionError(text + " was encoded as " + actual + ".");
        }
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
