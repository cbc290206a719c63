import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The answers of one run of {@code verify}, by source file and line. */
final class Verdicts {
    enum Verdict { PROVED, REFUTED, UNKNOWN }

    private static final Pattern PLACE = Pattern.compile("\\((\\w+\\.java):(\\d+)\\)");
    private static final Set<Integer> VERDICT_EXIT_CODES = Set.of(0, 1, 3);
    private static final int TIME_LIMIT_SECONDS = 300;

    private final Map<String, Map<Integer, Verdict>> byFile = new HashMap<>();

    /** Verifies a folder of classes, and leaves the binary's output beside it. */
    static Verdicts of(Path binary, Path runtimeJar, Path classes) throws IOException, InterruptedException {
        Path output = classes.resolveSibling("verify.json");
        Path errors = classes.resolveSibling("verify.err");
        List<String> command = List.of(
            binary.toString(), "verify", classes.toString(), "--classpath", runtimeJar.toString(), "--format", "json");
        Process process = new ProcessBuilder(command).directory(classes.getParent().toFile())
            .redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)) {
            process.destroyForcibly();
            throw new IOException("verify took more than " + TIME_LIMIT_SECONDS + " s on " + classes);
        }
        if (!VERDICT_EXIT_CODES.contains(process.exitValue())) {
            throw new IOException(
                "verify exited with " + process.exitValue() + " on " + classes + ":\n" + Files.readString(errors));
        }
        JsonObject report = new Gson().fromJson(Files.readString(output), JsonObject.class);
        if (report == null) {
            throw new IOException("verify printed no report on " + classes + ":\n" + Files.readString(errors));
        }
        return new Verdicts(report);
    }

    private Verdicts(JsonObject report) {
        for (JsonElement text : report.getAsJsonArray("unknown")) {
            Matcher place = PLACE.matcher(text.getAsString());
            if (place.find()) {
                put(place.group(1), Integer.parseInt(place.group(2)), Verdict.UNKNOWN);
            }
        }
        for (JsonElement element : report.getAsJsonArray("findings")) {
            JsonObject finding = element.getAsJsonObject();
            put(finding.get("source").getAsString(), finding.get("line").getAsInt(), Verdict.REFUTED);
        }
    }

    /** Returns the lines of a file that are refuted or unknown. Every other site counts as proved. */
    Map<Integer, Verdict> in(Path source) {
        return byFile.getOrDefault(source.getFileName().toString(), Map.of());
    }

    private void put(String file, int line, Verdict verdict) {
        byFile.computeIfAbsent(file, unused -> new HashMap<>()).put(line, verdict);
    }
}
