import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Lists a library's mutants: one for each region whose lock protects something. Neither tool has a say. */
final class Mutants {
    private static final Pattern MAY_LOCK = Pattern.compile("\\bsynchronized\\b|\\b(unlock|leave)\\(");

    /** Error Prone knows its check by both of these names. */
    private static final Set<String> SUPPRESSIONS = Set.of("GuardedBy", "GuardedByChecker");

    private Mutants() {}

    static List<Mutant> find(Library library) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (Map.Entry<String, String> source : library.sources().entrySet()) {
            if (MAY_LOCK.matcher(source.getValue()).find()) {
                sources.add(new Source(source.getKey(), source.getValue()));
            }
        }
        if (sources.isEmpty()) {
            return List.of();
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        JavacTask task = (JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, diagnostics, library.javacOptions(), null, sources);
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                throw new IOException("the sources do not compile, so a dependency may be missing: " + diagnostic);
            }
        }
        Trees trees = Trees.instance(task);
        Names names = new Names(task);
        List<Mutant> mutants = new ArrayList<>();
        for (CompilationUnitTree unit : units) {
            String file = unit.getSourceFile().getName();
            List<Region> regions = Regions.find(trees, names, unit, library.sources().get(file));
            Protection protection = new Protection(trees, names, unit, regions);
            for (Region region : regions) {
                List<Access> accesses = protection.accesses(region);
                if (!accesses.isEmpty()) {
                    long line = unit.getLineMap().getLineNumber(region.edits().get(0).start());
                    boolean isSuppressed = isSuppressed(trees, region.path());
                    mutants.add(new Mutant(file, line, region.kind(), region.edits(), accesses, isSuppressed));
                }
            }
        }
        return mutants;
    }

    private static boolean isSuppressed(Trees trees, TreePath path) {
        for (TreePath at = path; at != null; at = at.getParentPath()) {
            if (at.getLeaf() instanceof ClassTree || at.getLeaf() instanceof MethodTree || at.getLeaf() instanceof VariableTree) {
                SuppressWarnings annotation = trees.getElement(at).getAnnotation(SuppressWarnings.class);
                if (annotation != null && Arrays.stream(annotation.value()).anyMatch(SUPPRESSIONS::contains)) {
                    return true;
                }
            }
        }
        return false;
    }
}
