import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A range of seeds that are compiled and verified together, in a folder of their own. */
final class Batch {
    private static final int PROGRAM_TIME_LIMIT_SECONDS = 120;
    private static final String GUARDED_BY = "package support;\n\npublic @interface GuardedBy { String value(); }\n";

    private final Path binary;
    private final Path runtimeJar;
    private final Path folder;
    private final List<Renderer.Rendering> renderings = new ArrayList<>();

    Batch(Path binary, Path runtimeJar, Path work, long first, long end) {
        this.binary = binary;
        this.runtimeJar = runtimeJar;
        this.folder = work.resolve("seeds-" + first + "-" + end);
        for (long seed = first; seed < end; seed++) {
            renderings.add(Renderer.render(Generator.generate(seed)));
        }
    }

    void test(Judge judge) throws IOException, InterruptedException, ReflectiveOperationException {
        deleteEarlierOutput();
        Path classes = folder.resolve("classes");
        Path probedClasses = folder.resolve("probed-classes");
        compile(classes, probedClasses);
        Verdicts verdicts = Verdicts.of(binary, runtimeJar, classes);
        try (URLClassLoader loader = new URLClassLoader(new URL[] {probedClasses.toUri().toURL()})) {
            for (Renderer.Rendering rendering : renderings) {
                Program program = rendering.program();
                Subject prototype = (Subject) loader.loadClass(program.className()).getConstructor().newInstance();
                Path source = source("src", program);
                judge.judge(rendering, source, verdicts.in(source), observe(program, prototype));
            }
        }
    }

    private void compile(Path classes, Path probedClasses) throws IOException {
        List<Path> forJava8 = new ArrayList<>(List.of(write(folder.resolve("src/GuardedBy.java"), GUARDED_BY)));
        List<Path> forJava17 = new ArrayList<>();
        List<Path> probed = new ArrayList<>();
        for (Renderer.Rendering rendering : renderings) {
            Program program = rendering.program();
            (program.isForJava8() ? forJava8 : forJava17).add(write(source("src", program), rendering.plain()));
            probed.add(write(source("probed", program), rendering.probed()));
        }
        String classPath = runtimeJar + File.pathSeparator + classes;
        Javac.compile(forJava8, classPath, classes, "--release", "8");
        Javac.compile(forJava17, classPath, classes);
        Javac.compile(probed, classPath + File.pathSeparator + System.getProperty("java.class.path"), probedClasses);
    }

    private Observations observe(Program program, Subject prototype) throws IOException, InterruptedException {
        FutureTask<Observations> runs = new FutureTask<>(() -> Driver.observe(program, prototype));
        new Thread(runs, "main").start();
        try {
            return runs.get(PROGRAM_TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException failure) {
            throw new IOException("the oracle failed on " + source("probed", program), failure);
        }
    }

    private Path source(String rendering, Program program) {
        return folder.resolve(rendering).resolve(program.className() + ".java");
    }

    private void deleteEarlierOutput() throws IOException {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
