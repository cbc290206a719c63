import com.google.errorprone.ErrorProneJavaCompiler;
import com.google.errorprone.bugpatterns.threadsafety.GuardedByChecker;
import com.google.errorprone.scanner.ScannerSupplier;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** One source file's classes, the findings of Error Prone's GuardedBy check in it, and javac's errors. */
record Compilation(Map<String, byte[]> classes, List<String> findings, List<String> errors) {
    /** The check only warns, so that one run of javac gives both the findings and the classes. */
    private static final List<String> OPTIONS = List.of(
            "-Xep:GuardedBy:WARN", "-Xmaxwarns", "10000", "-XDcompilePolicy=simple", "--should-stop=ifError=FLOW");

    static Compilation of(Library library, String file, String text) throws IOException {
        JavaCompiler compiler = new ErrorProneJavaCompiler(ScannerSupplier.fromBugCheckerClasses(GuardedByChecker.class));
        List<String> options = library.javacOptions();
        options.addAll(OPTIONS);
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        Compilation result = new Compilation(new TreeMap<>(), new ArrayList<>(), new ArrayList<>());
        try (JavaFileManager files = new InMemory(compiler.getStandardFileManager(null, null, null), result.classes)) {
            compiler.getTask(null, files, diagnostics, options, null, List.of(new Source(file, text))).call();
        }
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            String message = diagnostic.getMessage(Locale.ROOT).lines().findFirst().orElse("");
            String place = file + ":" + diagnostic.getLineNumber() + ":" + diagnostic.getColumnNumber();
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                result.errors.add(place + ": " + message);
            } else if (message.startsWith("[GuardedBy]")) {
                // The message also lists the locks that are held, so only the place identifies a finding.
                result.findings.add(place);
            }
        }
        return result;
    }

    /** Collects the class files that javac writes. */
    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> classes;

        InMemory(JavaFileManager files, Map<String, byte[]> classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            String entry = name.replace('.', '/') + kind.extension;
            return new SimpleJavaFileObject(URI.create("class:///" + entry), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(entry, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
