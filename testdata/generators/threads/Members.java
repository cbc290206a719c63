import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fields, helpers and nested types that a program may use. It declares only those whose names it mentions. */
final class Members {
    private static final Pattern WORD = Pattern.compile("\\w+");

    private final Map<String, String> declarations = new LinkedHashMap<>();
    private final Map<String, String> overrides = new LinkedHashMap<>();

    Members() {
        offer("sink", "private static int sink;");
        offer("ON", "private static final boolean ON = true;");
        offer("LEVEL", "private static final int LEVEL = Integer.parseInt(\"3\");");
        offer("neverSet", "private static boolean neverSet;");
        offer("neverCleared", "private boolean neverCleared = true;");
        offer("limit", "private final int limit;\n{\nlimit = 5;\n}");
        offer("ratio", "private final double ratio;\n{\nratio = 2.5;\n}");
        offer("title", "private final String title;\n{\ntitle = \"a\";\n}");
        offer("label", "private static String label(boolean first) { return first ? \"a\" : \"b\"; }");
        offer("Pair", "private record Pair(int left, int right) {}");
        offer("cursor", "private Box cursor = this;\npublic void point(Box to) { cursor = to; }");
        offer("moveTo", "private void moveTo(Box to) { cursor = to; }");
        offer("onEventThread", "private static boolean onEventThread() { return EventQueue.isDispatchThread(); }");
        offer("fail", "private static void fail() { throw new IllegalStateException(); }");
        offer("spin", "private static void spin() { while (true) { Thread.yield(); } }");
        offer("runNow", "private static void runNow(Runnable task) { task.run(); }");
        offer("runLater", "private static void runLater(Runnable task) { EventQueue.invokeLater(task); }");
        offer("runOnEventThread", """
            private static void runOnEventThread(Runnable task) {
            if (EventQueue.isDispatchThread()) { task.run(); } else { EventQueue.invokeLater(task); }
            }""");
        offer("DIRECT", "private static final Executor DIRECT = Runnable::run;");
        offer("POOL", "private static final ExecutorService POOL = Executors.newCachedThreadPool();");
        offer("executor", """
            private Executor executor = Runnable::run;
            public void setExecutor(Executor given) { executor = given; }""");
        offer("STORED", """
            private static final List<Runnable> STORED = new ArrayList<>();
            public static void fire(int index) { STORED.get(index).run(); }""");
        offer("button", "final JButton button = new JButton();");
        offer("Painter", "private interface Painter { @OnlyEventThread void perform(); }");
        offer("Loader", "private interface Loader { @NotEventThread void perform(); }");
        offer("Release", "private interface Release extends AutoCloseable { @Override void close(); }");
        offer("Holder", """
            private static final class Holder implements AutoCloseable {
            private final Lock held;
            Holder(Lock wanted) { held = wanted; wanted.lock(); }
            @Override public void close() { held.unlock(); }
            }""");
    }

    /** Makes a member available, unless one of that name is already. */
    void offer(String name, String declaration) {
        declarations.putIfAbsent(name, declaration);
    }

    /** Gives a member an override in the subclass. */
    void offerOverride(String name, String declaration) {
        overrides.putIfAbsent(name, declaration);
    }

    /** Returns the words of the text, and of the declarations that it needs. */
    Set<String> wordsOf(String text) {
        Set<String> words = new HashSet<>();
        collect(text, words);
        return words;
    }

    List<String> declarationsFor(Set<String> words) {
        return select(declarations, words);
    }

    List<String> overridesFor(Set<String> words) {
        return select(overrides, words);
    }

    private void collect(String text, Set<String> words) {
        Matcher matcher = WORD.matcher(text);
        while (matcher.find()) {
            String word = matcher.group();
            if (words.add(word) && declarations.containsKey(word)) {
                collect(declarations.get(word), words);
            }
        }
    }

    private static List<String> select(Map<String, String> members, Set<String> words) {
        return members.keySet().stream().filter(words::contains).map(members::get).toList();
    }
}
