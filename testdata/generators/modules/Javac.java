import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles generated sources in this JVM. */
final class Javac {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    private final Path runtimeJar;

    Javac(Path runtimeJar) {
        this.runtimeJar = runtimeJar;
    }

    /** Writes the sources to {@code src} in the folder, and returns the folder of their classes. */
    Path compile(Map<String, String> sources, Path folder, String... moreOptions) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (Map.Entry<String, String> source : sources.entrySet()) {
            Path path = folder.resolve("src").resolve(source.getKey());
            Files.createDirectories(path.getParent());
            paths.add(Files.writeString(path, source.getValue()));
        }
        Path classes = Files.createDirectories(folder.resolve("classes"));
        List<String> options = new ArrayList<>(
                List.of("-g", "-proc:none", "-nowarn", "-cp", runtimeJar.toString(), "-d", classes.toString()));
        options.addAll(List.of(moreOptions));
        StringWriter messages = new StringWriter();
        if (!compiler.getTask(messages, files, null, options, null, files.getJavaFileObjectsFromPaths(paths))
                .call()) {
            throw new IllegalStateException("a generated program does not compile:\n" + messages);
        }
        return classes;
    }
}
