import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles many sources at a time, inside this JVM. */
final class Javac {
    private Javac() {}

    static void compile(List<Path> sources, String classPath, Path output, String... extraOptions) throws IOException {
        Files.createDirectories(output);
        if (sources.isEmpty()) {
            return;
        }
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-cp", classPath));
        options.addAll(List.of("-d", output.toString()));
        options.addAll(List.of(extraOptions));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter messages = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromPaths(sources);
            if (!compiler.getTask(messages, files, null, options, null, units).call()) {
                throw new IOException("a generated program does not compile:\n" + messages);
            }
        }
    }
}
