import java.io.IOException;
import java.nio.file.Path;

/**
 * Tests the verdicts of {@code threadcheck verify} on threading rules against execution.
 *
 * <p>Each seed from FIRST up to, but not including, END gives one program. {@link Generator} makes it, and
 * {@link Renderer} writes it once for {@code verify} and once with a probe at each site. {@link Driver} runs the probed
 * one as outside code could, and {@link Judge} compares. A proof is wrong if its site is the first to fail on some
 * path, and a refutation is wrong if its site fails in no run.
 *
 * <p>A short test takes a third less CPU time with {@code -XX:TieredStopAtLevel=1 -XX:+UseSerialGC}.
 */
public final class Threads {
    private static final int BATCH_SIZE = 150;

    private Threads() {}

    public static void main(String[] args) {
        if (args.length != 5) {
            System.err.println("usage: java Threads BINARY RUNTIME_JAR WORK FIRST END");
            System.exit(2);
        }
        System.setProperty("java.awt.headless", "true");
        boolean passed = false;
        try {
            long first = Long.parseLong(args[3]);
            long end = Long.parseLong(args[4]);
            passed = test(path(args[0]), path(args[1]), path(args[2]), first, end);
        } catch (IOException | InterruptedException | ReflectiveOperationException | RuntimeException failure) {
            failure.printStackTrace();
        }

        // The event thread and the pool would keep the JVM alive.
        System.exit(passed ? 0 : 1);
    }

    private static boolean test(Path binary, Path runtimeJar, Path work, long first, long end)
            throws IOException, InterruptedException, ReflectiveOperationException {
        Judge judge = new Judge();
        for (long start = first; start < end; start += BATCH_SIZE) {
            new Batch(binary, runtimeJar, work, start, Math.min(end, start + BATCH_SIZE)).test(judge);
        }
        return judge.conclude();
    }

    private static Path path(String argument) {
        return Path.of(argument).toAbsolutePath();
    }
}
