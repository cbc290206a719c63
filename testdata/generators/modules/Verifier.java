import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs {@code threadcheck verify}, and reads its verdicts. */
final class Verifier {
    private static final String SECONDS_PER_CONDITION = "1";
    private static final int MINUTES_PER_BATCH = 10;
    private static final Set<Integer> EXIT_CODES_WITH_VERDICTS = Set.of(0, 1, 3);
    private static final Pattern MODULE_IN_CLAIM = Pattern.compile("\\bM\\d+(?=\\.)");

    /** Says that the binary gave no verdicts. */
    static final class Crash extends Exception {
        private static final long serialVersionUID = 1;

        Crash(String message) {
            super(message);
        }
    }

    record Report(List<Obligation> obligations) {
        /** Returns the program's obligations, without those to leave the other modules of its batch unchanged. */
        List<Obligation> of(Program program) {
            return obligations.stream()
                    .filter(obligation -> obligation.subject().startsWith(program.packageName() + "."))
                    .filter(obligation -> !isAboutOtherModule(obligation, program))
                    .toList();
        }

        private static boolean isAboutOtherModule(Obligation obligation, Program program) {
            Matcher module = MODULE_IN_CLAIM.matcher(obligation.claim());
            return obligation.rule().equals("modifies")
                    && module.find()
                    && !module.group().equals(program.simpleName());
        }
    }

    private Verifier() {}

    static Report verify(Path binary, Path classes, Path cache) throws IOException, InterruptedException, Crash {
        Path output = classes.resolveSibling("verdicts.json");
        Path errors = classes.resolveSibling("errors.txt");
        Process process = new ProcessBuilder(
                        binary.toString(),
                        "verify",
                        classes.toString(),
                        "--format",
                        "json",
                        "--cache",
                        cache.toString(),
                        "--time-limit",
                        SECONDS_PER_CONDITION)
                .directory(classes.getParent().toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        if (!process.waitFor(MINUTES_PER_BATCH, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new Crash("verify did not end on " + classes);
        }
        if (!EXIT_CODES_WITH_VERDICTS.contains(process.exitValue())) {
            throw new Crash(
                    "verify exited with " + process.exitValue() + " on " + classes + ":\n" + Files.readString(errors));
        }
        try {
            Report report = new Gson().fromJson(Files.readString(output), Report.class);
            if (report == null || report.obligations() == null) throw new Crash(output + " lists no obligations");
            return report;
        } catch (JsonParseException e) {
            throw new Crash(output + " is not a report: " + e.getMessage());
        }
    }
}
