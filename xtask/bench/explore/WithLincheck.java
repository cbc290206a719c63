import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jetbrains.lincheck.Lincheck;

/**
 * Has Lincheck run a program until it fails, and writes the failure to the given file. The benchmark
 * generates {@code Subject}, because Lincheck does not instrument a class that is found by reflection.
 */
public final class WithLincheck {
    private WithLincheck() {}

    public static void main(String[] args) throws IOException {
        try {
            Lincheck.runConcurrentTest(Integer.MAX_VALUE, WithLincheck::run);
        } catch (AssertionError finding) {
            Files.writeString(Path.of(args[0]), finding.toString());
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run() {
        try {
            Subject.run();
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }
}
