import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Measures how {@code threadcheck verify} checks {@code @GuardedBy} in one library. It prints the
 * verdicts on the library as it is. Then it removes one lock at a time, and counts the mutants
 * that threadcheck refutes and those that Error Prone's GuardedBy check finds.
 */
public final class Guards {
    private record Baseline(Compilation compilation, Report report) {}

    private record Outcome(Mutant mutant, Verdict verdict, boolean isFoundByErrorProne) {
        boolean isRefuted() {
            return verdict == Verdict.REFUTED;
        }
    }

    private final String binary;
    private final Path work;
    private final Library library;
    private final Cache cache;
    private final Map<String, Baseline> baselines = new HashMap<>();

    private Guards(String binary, Path work, Library library) throws IOException {
        this.binary = binary;
        this.work = Files.createDirectories(work);
        this.library = library;
        this.cache = new Cache(work, library);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length < 4) {
            System.err.println("usage: java @options.txt Guards BINARY WORK LIB_JAR SOURCES_JAR DEPS...");
            System.exit(2);
        }
        List<Path> dependencies = Arrays.stream(args).skip(4).map(Path::of).toList();
        Library library = Library.read(Path.of(args[2]), Path.of(args[3]), dependencies);
        Guards guards = new Guards(args[0], Path.of(args[1]), library);
        guards.verifyLibrary();
        guards.print(guards.runMutants());
    }

    private void verifyLibrary() throws IOException, InterruptedException {
        Report report = Report.of(binary, work, library, Map.of());
        Report.Calls calls = report.calls();
        System.out.printf("%s: %d proved, %d refuted, %d unknown%n",
                library.jar().getFileName(), calls.proved(), calls.refuted(), calls.checkedAtRunTime());
        for (String refutation : report.refutations()) {
            System.out.println("  " + refutation);
        }
    }

    private List<Outcome> runMutants() throws IOException, InterruptedException {
        List<Outcome> outcomes = new ArrayList<>();
        for (Mutant mutant : cache.mutants()) {
            Baseline baseline = baseline(mutant.file());
            Compilation mutated = cache.compile(mutant.file(), mutant.applyTo(library.sources().get(mutant.file())));
            if (!mutated.errors().isEmpty()) {
                System.out.println("left out, as it does not compile: " + mutant + ": " + mutated.errors().get(0));
                continue;
            }
            Report report;
            try {
                report = Report.of(binary, work, library, mutated.classes());
            } catch (IOException e) {
                throw new IOException("cannot verify the mutant " + mutant + ": " + e.getMessage(), e);
            }
            boolean isFound = Verdict.hasNew(baseline.compilation().findings(), mutated.findings());
            outcomes.add(new Outcome(mutant, Verdict.of(mutant, baseline.report(), report), isFound));
        }
        return outcomes;
    }

    /** Returns what both tools say of the unchanged file, when it is compiled as its mutants are. */
    private Baseline baseline(String file) throws IOException, InterruptedException {
        if (!baselines.containsKey(file)) {
            Compilation compilation = cache.compile(file, library.sources().get(file));
            if (!compilation.errors().isEmpty()) {
                throw new IOException("the unchanged file does not compile: " + compilation.errors().get(0));
            }
            baselines.put(file, new Baseline(compilation, Report.of(binary, work, library, compilation.classes())));
        }
        return baselines.get(file);
    }

    private void print(List<Outcome> outcomes) {
        System.out.printf("%d mutants: threadcheck refutes %d, Error Prone finds %d%n",
                outcomes.size(), count(outcomes, Outcome::isRefuted), count(outcomes, Outcome::isFoundByErrorProne));
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        for (Outcome outcome : outcomes) {
            verdicts.merge(outcome.verdict(), 1, Integer::sum);
        }
        verdicts.forEach((verdict, count) -> System.out.printf("  threadcheck: %d %s%n", count, verdict.label));
        for (Outcome outcome : outcomes) {
            if (!outcome.isRefuted() || !outcome.isFoundByErrorProne()) {
                Mutant mutant = outcome.mutant();
                Access first = mutant.accesses().get(0);
                String miss = mutant.isSuppressed() ? "missed, under @SuppressWarnings" : "missed";
                System.out.printf("  %s, for %s at line %d; threadcheck: %s; Error Prone: %s%n",
                        mutant, first.member().substring(first.member().lastIndexOf('.') + 1), first.line(),
                        outcome.verdict().label, outcome.isFoundByErrorProne() ? "found" : miss);
            }
        }
    }

    private static long count(List<Outcome> outcomes, Predicate<Outcome> condition) {
        return outcomes.stream().filter(condition).count();
    }
}
