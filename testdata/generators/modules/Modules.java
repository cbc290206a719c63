import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Tests the verdicts of {@code threadcheck verify} on generated modules against their execution.
 *
 * <p>For each seed, {@link Generator} writes the code and {@link Runner} runs a traced copy of it.
 * {@link Contracts} then chooses true and false contracts, and {@link Judge} checks the verdicts on them.
 */
public final class Modules {
    /** A call of unknown code has an obligation for each module of its batch, so batches stay small. */
    private static final int BATCH_SIZE = 10;

    private final Path binary;
    private final Javac javac;
    private final Path work;
    private final Totals totals = new Totals();

    private Modules(Path binary, Path runtimeJar, Path work) {
        this.binary = binary;
        this.work = work;
        javac = new Javac(runtimeJar);
    }

    /** Takes BINARY RUNTIME_JAR WORK FIRST END, and tests the seeds from FIRST up to but without END. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ReflectiveOperationException {
        if (arguments.length != 5 || !arguments[3].matches("\\d{1,18}") || !arguments[4].matches("\\d{1,18}")) {
            System.err.println("usage: java [-Dnew=false] Modules BINARY RUNTIME_JAR WORK FIRST END");
            System.exit(2);
        }
        // A new folder keeps out the classes and the cached proofs of an earlier test.
        Path work = Files.createTempDirectory(
                Files.createDirectories(Path.of(arguments[2]).toAbsolutePath()), "modules");
        Modules modules = new Modules(Path.of(arguments[0]).toAbsolutePath(), Path.of(arguments[1]), work);
        long end = Long.parseLong(arguments[4]);
        for (long first = Long.parseLong(arguments[3]); first < end; first += BATCH_SIZE) {
            modules.test(first, Math.min(first + BATCH_SIZE, end));
        }
        modules.totals.print();
        System.exit(modules.totals.isClean() ? 0 : 1);
    }

    private void test(long first, long end) throws IOException, InterruptedException, ReflectiveOperationException {
        Path folder = work.resolve(Long.toString(first));
        List<Program> programs =
                LongStream.range(first, end).mapToObj(Generator::program).toList();
        TracedClasses traced = new TracedClasses(programs, javac, folder.resolve("traced"));
        Map<Program, List<Run>> runs = new HashMap<>();
        Map<String, String> sources = new HashMap<>();
        for (Program program : programs) {
            try {
                runs.put(program, Runner.run(program, traced));
                Contracts.choose(program, runs.get(program));
            } catch (RuntimeException | LinkageError e) {
                throw new IllegalStateException("the generator has a fault at seed " + program.seed, e);
            }
            sources.putAll(Listing.files(program, false));
        }
        Path classes = javac.compile(sources, folder);
        try {
            Verifier.Report report = Verifier.verify(binary, classes, work.resolve("proofs.json"));
            for (Program program : programs) judge(program, runs.get(program), report.of(program), folder);
        } catch (Verifier.Crash crash) {
            System.out.println("seeds " + first + " to " + (end - 1) + ": " + crash.getMessage());
            totals.addCrash();
        }
    }

    private void judge(Program program, List<Run> runs, List<Obligation> obligations, Path folder) {
        Judge judge = new Judge(program, runs, obligations);
        totals.add(obligations, runs, judge);
        for (Judge.Wrong wrong : judge.wrongVerdicts()) {
            System.out.println("seed " + program.seed + ": wrongly " + wrong.kind() + " " + wrong.method().features);
            System.out.println("  " + folder.resolve("src").resolve(Listing.path(program)));
            System.out.println("  " + wrong.evidence());
        }
    }
}
