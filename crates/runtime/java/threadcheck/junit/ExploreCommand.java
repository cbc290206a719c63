package threadcheck.junit;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One run of {@code threadcheck explore} for the test that JUnit is about to run. */
final class ExploreCommand {
    /** Its group is the path, which is quoted already. */
    private static final Pattern SCHEDULE = Pattern.compile("to repeat it: --replay (.+)");

    private final Path folder;
    /** The binary, the program and the user's options, which a replay needs too. */
    private final List<String> common = new ArrayList<>();
    private final List<String> search;
    private String output = "";

    ExploreCommand(ExtensionContext context, Explore explore) throws IOException, URISyntaxException {
        Class<?> type = context.getRequiredTestClass();
        String test = type.getName() + "#" + context.getRequiredTestMethod().getName();
        String build = new File("target").isDirectory() ? "target" : new File("build").isDirectory() ? "build" : "";
        // Each case of a parameterised test has its own.
        String own = type.getSimpleName() + "-" + Integer.toHexString(context.getUniqueId().hashCode());
        folder = Files.createDirectories(Paths.get(build, "threadcheck-schedules", own).toAbsolutePath());

        common.addAll(Arrays.asList(System.getProperty("threadcheck.binary", "threadcheck"), "explore"));
        File ofTest = new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> libraries = new ArrayList<>();
        for (File entry : classPath(type.getClassLoader(), ofTest)) {
            (entry.isDirectory() || entry.equals(ofTest) ? common : libraries).add(entry.getPath());
        }
        Path list = folder.resolve("classpath.txt");
        Files.write(list, String.join(File.pathSeparator, libraries).getBytes(StandardCharsets.UTF_8));
        common.addAll(Arrays.asList("--classpath", "@" + list));
        common.addAll(Arrays.asList(explore.options()));
        search = Arrays.asList("--test", test, "--test-id", context.getUniqueId(), "--schedules", folder.toString(),
                "--time-limit", String.valueOf(explore.seconds()));
    }

    /** A launcher may load the tests through a loader of its own, and a build tool through the module path. */
    private static Set<File> classPath(ClassLoader loader, File ofTest) throws URISyntaxException {
        Set<File> entries = new LinkedHashSet<>();
        entries.add(ofTest);
        for (ClassLoader next = loader; next != null && next != ClassLoader.getSystemClassLoader();
                next = next.getParent()) {
            for (URL url : next instanceof URLClassLoader ? ((URLClassLoader) next).getURLs() : new URL[0]) {
                if (url.getProtocol().equals("file")) {
                    entries.add(new File(url.toURI()));
                }
            }
        }
        for (String property : Arrays.asList("jdk.module.path", "java.class.path")) {
            for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
                if (!entry.isEmpty()) {
                    entries.add(new File(entry).getAbsoluteFile());
                }
            }
        }
        entries.removeIf(entry -> !entry.exists());
        return entries;
    }

    /** Returns its exit code. */
    int run() throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(common);
        words.addAll(search);
        Path log = folder.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
        File home = new File(System.getProperty("java.home"));
        builder.environment().put("JAVA_HOME", home.getName().equals("jre") ? home.getParent() : home.getPath());
        Process process;
        try {
            process = builder.start();
        } catch (IOException missing) {
            throw new IOException("put threadcheck on the PATH, or name it with -Dthreadcheck.binary=FILE", missing);
        }
        try {
            int status = process.waitFor();
            output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            return status;
        } finally {
            process.destroy();
        }
    }

    String output() {
        return output;
    }

    String howToDebug() {
        Matcher schedule = SCHEDULE.matcher(output);
        if (!schedule.find()) {
            return "";
        }
        return "To step through it, run this and attach a debugger to localhost:5005:" + System.lineSeparator() + "  "
                + common.stream().map(ExploreCommand::quoted).collect(Collectors.joining(" "))
                + " --replay " + schedule.group(1) + " --debug 5005";
    }

    private static String quoted(String word) {
        if (word.matches("[\\w@%+=:,./-]+")) {
            return word;
        }
        return File.separatorChar == '\\' ? '"' + word + '"' : "'" + word.replace("'", "'\\''") + "'";
    }
}
