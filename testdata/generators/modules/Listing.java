import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Prints a program, either as it is verified or as the traced copy that is run.
 *
 * <p>The copy differs only by its calls of the probe and by its contracts, which do not run. Each
 * statement has the same line in both.
 */
final class Listing {
    private static final Pattern TRACED_ONLY = Pattern.compile("\\[\\[(.*?)]]");

    private final Program program;
    private final List<String> lines = new ArrayList<>();

    private Listing(Program program) {
        this.program = program;
    }

    static String path(Program program) {
        return program.packageName() + "/" + program.simpleName() + ".java";
    }

    /** Returns the text of each source file by its path. */
    static Map<String, String> files(Program program, boolean isTraced) {
        Listing listing = new Listing(program);
        listing.module();
        String text = String.join("\n", listing.lines) + "\n";
        Map<String, String> files = new LinkedHashMap<>();
        files.put(path(program), TRACED_ONLY.matcher(text).replaceAll(isTraced ? "$1" : ""));
        String home = program.packageName();
        program.strangers.forEach((name, type) ->
                files.put(home + "/far/" + name + ".java", "package " + home + ".far;\n" + type + "\n"));
        return files;
    }

    private void module() {
        lines.add("package " + program.packageName() + ";");
        lines.add("import threadcheck.verify.*;");
        lines.add("@Verified(Plugin." + program.plugin + ")");
        for (Program.Abstraction abstraction : program.abstractions) {
            lines.add(annotation(
                    abstraction.annotation(),
                    abstraction.name() + " = " + abstraction.definition().text()));
        }
        if (program.hasNodes) lines.add(annotation("AbstractSet", Program.OPEN + " = { Node n | n.isOpen }"));
        program.invariants.forEach(invariant -> lines.add(annotation("Invariant", invariant.text())));
        lines.add("public final class " + program.simpleName() + " {");
        program.fields.values().forEach(field -> lines.add("    " + field));
        program.members.forEach(member -> lines.add("    " + member));
        program.methods.forEach(this::method);
        lines.add("}");
        lines.addAll(program.neighbours);
        program.method("get").ifPresent(get -> {
            for (int i = 0; i < lines.size(); i++) {
                if (lines.get(i).contains("Source")) get.lines.add(i + 1);
            }
        });
    }

    private void method(Method method) {
        if (method.shape == Method.Shape.INTERFACE) return;
        if (method.shape == Method.Shape.CLASS_INITIALISER && method.statements.isEmpty()) return;
        lines.add(("    " + contract(method)).stripTrailing());
        int first = lines.size() + 1;
        lines.add("    " + opening(method));
        method.statements.forEach(statement -> lines.add("        " + statement));
        lines.add("    " + closing(method));
        for (int line = first; line <= lines.size(); line++) method.lines.add(line);
    }

    private static String contract(Method method) {
        List<String> annotations = new ArrayList<>();
        method.requires.forEach(formula -> annotations.add(annotation("Requires", formula.text())));
        if (!method.modifies.isEmpty())
            annotations.add("@Modifies({\"" + String.join("\", \"", method.modifies) + "\"})");
        method.ensures.forEach(formula -> annotations.add(annotation("Ensures", formula.text())));
        return String.join(" ", annotations);
    }

    private static String annotation(String name, String value) {
        return "@" + name + "(\"" + value + "\")";
    }

    private String opening(Method method) {
        String modifier = method.isStatic ? "static " : "";
        String parameters = method.parameters.stream()
                .map(parameter -> parameter.kind().type + " " + parameter.name())
                .collect(Collectors.joining(", ", "(", ")"));
        String header = modifier + method.returnType + " " + method.name;
        return switch (method.shape) {
            case CONSTRUCTOR -> program.simpleName() + parameters + " {";
            case CLASS_INITIALISER -> "static {";
            case LAMBDA -> modifier + "Runnable " + method.name + "() { return () -> {";
            case ANONYMOUS -> modifier + "Task " + method.name + "() { return new Task() { @Override void go() {";
            case NESTED -> modifier + "Task " + method.name + "() { return new Job(); } " + modifier
                    + "final class Job extends Task { @Override void go() {";
            case CALLEE -> header + parameters + " {[[ " + reporting(method) + " } " + header + "Body" + parameters
                    + " {]]";
            default -> header + parameters + " {";
        };
    }

    /** Returns statements that call the method's body, and tell the probe how the call starts and ends. */
    private static String reporting(Method method) {
        List<String> names = method.parameters.stream().map(Parameter::name).toList();
        String call = method.name + "Body(" + String.join(", ", names) + ")";
        String exit = method.returnType.equals("void")
                ? call + "; probe.Probe.exit(null);"
                : "return probe.Probe.exit(" + call + ");";
        String arguments = names.stream().map(name -> ", " + name).collect(Collectors.joining());
        return "probe.Probe.enter(\"" + method.name + "\"" + arguments + "); try { " + exit
                + " } catch (Throwable e) { probe.Probe.threw(e); throw e; }";
    }

    private static String closing(Method method) {
        return switch (method.shape) {
            case LAMBDA -> "}; }";
            case ANONYMOUS -> "} }; }";
            case NESTED -> "} }";
            default -> "}";
        };
    }
}
