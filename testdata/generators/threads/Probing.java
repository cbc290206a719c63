import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The text that only the probed rendering has, apart from the probes at its sites. */
final class Probing {
    private record Redirection(Pattern pattern, String replacement) {
        Redirection(String regex, String replacement) {
            this(Pattern.compile(regex), replacement);
        }
    }

    private static final List<Redirection> REDIRECTIONS = List.of(
        new Redirection("new (ReentrantLock|ReentrantReadWriteLock|StampedLock)\\(\\)", "ProbedLocks.new$1()"),
        new Redirection("synchronized \\((.*)\\) \\{", "synchronized (ProbedLocks.enter($1)) {"),
        new Redirection("(?:EventQueue|SwingUtilities)(\\.|::)invoke", "ProbedThreads$1invoke"),
        new Redirection("Executors\\.newCachedThreadPool\\(\\)", "null"),
        new Redirection("POOL\\.(?:execute|submit)", "ProbedThreads.submit"),
        new Redirection("CompletableFuture\\.(runAsync|supplyAsync)", "ProbedThreads.$1"),
        new Redirection("(v\\d+)\\.(start|join)\\(\\)", "ProbedThreads.$2($1)"),
        new Redirection("STORED\\.add", "ProbedThreads.store"),
        new Redirection("Thread\\.yield\\(\\)|System\\.exit\\(1\\)", "Probe.neverReturn()"),
        new Redirection("new JButton\\(\\)", "Probe.newButton()"),
        new Redirection("doClick\\(\\)", "doClick(0)"));

    private Probing() {}

    /** Puts the driver in charge of everything that waits, depends on timing or never returns. */
    static String redirect(String source) {
        String redirected = source;
        for (Redirection redirection : REDIRECTIONS) {
            redirected = redirection.pattern().matcher(redirected).replaceAll(redirection.replacement());
        }
        return redirected;
    }

    /** Returns the methods that implement {@link Subject}. The words are those that the program mentions. */
    static String subjectMethods(Program program, Set<String> words) {
        StringBuilder locks = new StringBuilder();
        for (Guard guard : program.guards) {
            locks.append("case ").append(guard.ordinal()).append(": return ").append(guard.of("this")).append(";\n");
        }
        StringBuilder entries = new StringBuilder();
        for (int index = 0; index < program.methods.size(); index++) {
            Method method = program.methods.get(index);
            if (method.isEntry()) {
                entries.append("case ").append(index).append(": ").append(entryCall(method)).append(" break;\n");
            }
        }
        String setters = (words.contains("armed") ? "arm(on); " : "")
            + (words.contains("cursor") ? "point((Box) to); " : "")
            + (words.contains("executor") ? "setExecutor(given); " : "");
        return """
            public Subject create(boolean derived) { return derived ? new %s() : new Box(); }
            public void prepare(boolean on, Subject to, Executor given) { %s}
            public Object lockOf(int guard) { switch (guard) {
            %sdefault: throw new AssertionError(guard); } }
            public void call(int entry, Subject receiver, boolean a, boolean b, int n, Subject argument) {
            Box self = (Box) receiver, other = (Box) argument;
            switch (entry) {
            %s} }
            """.formatted(program.hasSubclass ? "Derived" : "Box", setters, locks, entries);
    }

    private static String entryCall(Method method) {
        String call = switch (method.kind) {
            case LISTENER -> "self.button.doClick();";
            case CONSTRUCTOR -> "new Box(" + Method.ARGUMENTS + ");";
            case INITIALISER -> "initialise();";
            case MAIN -> "main(new String[] {String.valueOf(a), String.valueOf(b), String.valueOf(n)});";
            default -> method.call("self", Method.ARGUMENTS);
        };
        if (method.rule == null) {
            return call;
        }
        return (method.isPrivate ? "Probe.ignoreProofs(); " : "") + "if (" + method.rule.holds("self") + ") " + call;
    }
}
