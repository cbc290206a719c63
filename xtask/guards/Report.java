import com.google.gson.Gson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parts of the JSON output of {@code threadcheck verify} that the harness reads. */
record Report(Calls calls, List<Finding> findings, List<String> unknown, List<String> unchecked) {
    record Calls(int proved, int refuted, int checkedAtRunTime) {}

    record Finding(String message) {}

    /** These exit codes stand for proved, refuted and unknown. Any other is a failure. */
    private static final Set<Integer> VERDICTS = Set.of(0, 1, 3);

    /** Verifies the library with these classes swapped in, or as it is if there are none. */
    static Report of(String binary, Path work, Library library, Map<String, byte[]> classes)
            throws IOException, InterruptedException {
        Path mutated = Files.createTempFile(work, "library", ".jar");
        Path errors = Files.createTempFile(work, "errors", ".txt");
        try {
            if (!classes.isEmpty()) {
                library.writeWith(classes, mutated);
            }
            Path jar = classes.isEmpty() ? library.jar() : mutated;
            List<String> command = new ArrayList<>(List.of(binary, "verify", jar.toString(), "--format", "json"));
            if (!library.dependencies().isEmpty()) {
                command.addAll(List.of("--classpath", library.dependencyPath()));
            }
            Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
            String json = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            int status = process.waitFor();
            if (!VERDICTS.contains(status) || json.isBlank()) {
                throw new IOException(binary + " exited with " + status + ":\n" + Files.readString(errors));
            }
            return new Gson().fromJson(json, Report.class);
        } finally {
            Files.delete(mutated);
            Files.delete(errors);
        }
    }

    List<String> refutations() {
        return findings.stream().map(Finding::message).toList();
    }
}
