import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lays a program out twice: for {@code verify}, and with probes. A line has the same number in both. */
final class Renderer {
    /** The two sources, and the site on each line that has one. */
    record Rendering(Program program, String plain, String probed, Map<Integer, Site> sitesByLine) {}

    private static final String IMPORTS = """
        import java.awt.EventQueue;
        import java.lang.reflect.InvocationTargetException;
        import java.util.*;
        import java.util.concurrent.*;
        import java.util.concurrent.locks.*;
        import java.util.stream.IntStream;
        import javax.swing.JButton;
        import javax.swing.SwingUtilities;
        import support.GuardedBy;
        import threadcheck.predicates.*;
        """;

    private final Program program;
    private final Set<String> words;
    private final List<Line> lines = new ArrayList<>();

    private Renderer(Program program) {
        this.program = program;
        String text = program.methods.stream().map(Renderer::textOf).collect(Collectors.joining());
        boolean hasListener = !program.methodsOf(Method.Kind.LISTENER).isEmpty();
        this.words = program.members.wordsOf(hasListener ? text + " button" : text);
    }

    static Rendering render(Program program) {
        Renderer renderer = new Renderer(program);
        renderer.addFile();
        return renderer.finish();
    }

    /** Returns the plain statements of a method. */
    static String textOf(Method method) {
        return prologue(method) + method.body.stream().map(Line::plain).collect(Collectors.joining("\n", "\n", "\n"));
    }

    /** Returns the statements that declare what other bodies get as parameters. */
    private static String prologue(Method method) {
        return switch (method.kind) {
            case OVERRIDE -> "Box self = this;";
            case CALLBACK -> "boolean a = this.armed, b = true; int n = 1; Box other = this.cursor;";
            case LISTENER -> "boolean a = this.armed, b = false; int n = 0; Box other = this.cursor;";
            case INITIALISER -> "boolean a = true, b = false; int n = 1; Box self = new Box(), other = new Box();";
            case MAIN -> """
                boolean a = Boolean.parseBoolean(args[0]), b = Boolean.parseBoolean(args[1]);
                int n = Integer.parseInt(args[2]);
                Box self = new Box(), other = new Box();""";
            case INSTANCE, STATIC, INNER, CONSTRUCTOR -> "";
        };
    }

    private void addFile() {
        add("package seed" + program.seed + ";", "");
        add(IMPORTS);
        add("interface BoxService {");
        for (Method method : program.methods) {
            if (method.isInInterface) {
                add(annotationOf(method) + "void " + method.name + "(" + Method.PARAMETERS + ");");
            }
        }
        add("}");
        add("public class Box implements BoxService {", "public class Box implements BoxService, Subject {");
        addLocks();
        program.members.declarationsFor(words).forEach(this::add);
        addInnerClass();
        add("public Box() {}");
        for (Method method : program.methods) {
            if (method.kind != Method.Kind.INNER && method.kind != Method.Kind.OVERRIDE) {
                addMethod(method);
            }
        }
        if (program.hasSubclass) {
            add("public static class Derived extends Box {");
            program.members.overridesFor(words).forEach(this::add);
            program.methodsOf(Method.Kind.OVERRIDE).forEach(this::addMethod);
            add("}");
        }
        add("}", Probing.subjectMethods(program, words) + "}");
    }

    private void addLocks() {
        for (Guard guard : program.guards) {
            if (guard.field.isEmpty()) {
                continue;
            }
            add((program.hasPrivateLocks ? "private " : "") + guard.field);
            if (program.hasPrivateLocks) {
                add("public Object get" + guard.suffix + "() { return " + guard.expression + "; }");
            }
        }
    }

    private void addInnerClass() {
        List<Method> methods = program.methodsOf(Method.Kind.INNER);
        if (methods.isEmpty() && !words.contains("inner")) {
            return;
        }
        add("final Inner inner = new Inner();");
        add("final class Inner {");
        add("@GuardedBy(\"Box.this\") private int count;");
        methods.forEach(this::addMethod);
        add("}");
    }

    private void addMethod(Method method) {
        switch (method.kind) {
            case LISTENER -> add("{\nbutton.addActionListener(event -> {");
            case INITIALISER -> add("static { try {", "static void initialise() { Probe.initialising(); try {");
            case MAIN -> add("public static void main(String[] args) {");
            case CONSTRUCTOR -> {
                String header = "public Box(" + Method.PARAMETERS + ") {";
                add(header, header + " Probe.constructing(this);");
            }
            default -> addHeader(method);
        }
        add(prologue(method));
        lines.addAll(method.body);
        switch (method.kind) {
            case LISTENER -> add("});\n}");
            case INITIALISER -> add("} catch (RuntimeException ignored) {} }");
            default -> add("}", method.isSynchronized ? "}}" : "}");
        }
    }

    private void addHeader(Method method) {
        boolean isStatic = method.kind == Method.Kind.STATIC;
        boolean inheritsRule = method.isInInterface || method.kind == Method.Kind.OVERRIDE;
        String modifiers = (inheritsRule ? "@Override " : annotationOf(method))
            + (method.isPrivate ? "private " : "public ") + (isStatic ? "static " : "");
        String parameters = switch (method.kind) {
            case CALLBACK -> "";
            case STATIC -> "Box self, " + Method.PARAMETERS;
            default -> Method.PARAMETERS;
        };
        String signature = "void " + method.name + "(" + parameters + ") {";
        if (method.isSynchronized) {
            // The oracle has to see the monitor before the thread waits for it, so it uses a block.
            String monitor = isStatic ? "Box.class" : "this";
            add(modifiers + "synchronized " + signature, modifiers + signature + " synchronized (" + monitor + ") {");
        } else if (method.rule != null) {
            String owner = method.kind == Method.Kind.OVERRIDE ? "((Box) this)" : method.self();
            add(modifiers + signature, modifiers + signature + " Probe.assume(" + method.rule.holds(owner) + ");");
        } else {
            add(modifiers + signature);
        }
    }

    private static String annotationOf(Method method) {
        return method.rule == null ? "" : method.rule.annotation() + " ";
    }

    private void add(String text) {
        text.lines().map(Line::of).forEach(lines::add);
    }

    private void add(String plain, String probed) {
        lines.add(new Line(plain, probed, null));
    }

    private Rendering finish() {
        StringBuilder plain = new StringBuilder();
        StringBuilder probed = new StringBuilder();
        Map<Integer, Site> sitesByLine = new LinkedHashMap<>();
        int level = 0;
        int number = 0;
        for (Line line : lines) {
            number++;
            if (line.plain().startsWith("}")) {
                level--;
            }
            plain.append("    ".repeat(level)).append(line.plain()).append('\n');
            probed.append("    ".repeat(level)).append(line.probed()).append('\n');
            if (line.plain().endsWith("{")) {
                level++;
            }
            if (line.site() != null) {
                sitesByLine.put(number, line.site());
            }
        }
        return new Rendering(program, named(plain.toString()), named(Probing.redirect(probed.toString())), sitesByLine);
    }

    private String named(String source) {
        return source.replace("Box", program.className());
    }
}
