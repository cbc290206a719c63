package detectors;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.batch.FileSystem;
import org.eclipse.jdt.internal.compiler.env.ICompilationUnit;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/** Each thread has ecj compile, in memory, the jar of sources that is the second argument. */
public final class Compilation {
    private static final int BUILDS = 2;
    private static final Map<String, String> OPTIONS = Map.of(
            CompilerOptions.OPTION_Compliance, CompilerOptions.VERSION_1_8,
            CompilerOptions.OPTION_Source, CompilerOptions.VERSION_1_8,
            CompilerOptions.OPTION_TargetPlatform, CompilerOptions.VERSION_1_8);

    private record Source(String name, String text) {}

    private Compilation() {}

    public static void main(String[] args) throws Exception {
        List<Source> sources = read(args[1]);
        Queue<CompilationResult> results = new ConcurrentLinkedQueue<>();
        long files = Workload.sumOver(Workload.THREADS, thread -> {
            for (int build = 0; build < BUILDS; build++) {
                compile(sources, results);
            }
            return (long) BUILDS * sources.size();
        });
        Workload.expect("compiled files", files, results.size());
        for (CompilationResult result : results) {
            if (result.hasErrors()) {
                throw new AssertionError(result.getErrors()[0]);
            }
        }
        Workload.recordLiveHeap(args[0], results);
    }

    private static List<Source> read(String jar) throws IOException {
        List<Source> sources = new ArrayList<>();
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".java")) {
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    sources.add(new Source(entry.getName(), new String(bytes, StandardCharsets.UTF_8)));
                }
            }
        }
        return sources;
    }

    private static void compile(List<Source> sources, Queue<CompilationResult> results) {
        String[] jdk = {Path.of(System.getProperty("java.home"), "lib", "jrt-fs.jar").toString()};
        Compiler compiler = new Compiler(
                new FileSystem(jdk, null, null),
                DefaultErrorHandlingPolicies.proceedWithAllProblems(),
                new CompilerOptions(OPTIONS),
                results::add,
                new DefaultProblemFactory());
        compiler.compile(sources.stream()
                .map(source -> new CompilationUnit(source.text().toCharArray(), source.name(), null))
                .toArray(ICompilationUnit[]::new));
    }
}
