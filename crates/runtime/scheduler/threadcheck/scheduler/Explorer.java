package threadcheck.scheduler;

import java.io.ByteArrayInputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Runs some schedules of one kind, and sums them up as the crate {@code explore} reads it. */
public final class Explorer {
    private static final int MOST_OUTPUTS = 1001;
    /** The sets of random numbers and times of day. The crate {@code explore} has this number too. */
    private static final int VARIANTS = 8;

    private final Options options;
    private final Facts facts;
    private final Map<String, Map<String, Object>> failures = new LinkedHashMap<>();
    private final Set<String> learned = new LinkedHashSet<>();
    private final Set<String> unknown = new LinkedHashSet<>();
    private final Set<Assumption> assumed = EnumSet.noneOf(Assumption.class);
    private final Set<String> outputs = new TreeSet<>();
    private int schedules;
    private int cut;
    private int checksum;
    private boolean drawsOnChance;
    private boolean isSpoiled;
    private boolean isLate;

    /** Runs nothing yet. */
    public Explorer(Options options) {
        this.options = options;
        facts = new Facts(options.facts);
    }

    /** Call once, before any class outside the patch gets hooks. Java 8 has no modules. */
    public static void open() throws ReflectiveOperationException {
        if (!System.getProperty("java.specification.version").equals("1.8")) {
            Object module = Class.class.getMethod("getModule").invoke(Explorer.class);
            Method export = module.getClass().getDeclaredMethod("implAddExports", String.class);
            export.setAccessible(true);
            export.invoke(module, "threadcheck.scheduler");
        }
        Identities.findLayout();
        RawAccess.prepare();
        Sections.prepare();
    }

    /** Call once, before the first schedule. */
    public static void takeOverJvm() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new Console(true));
        System.setErr(new Console(false));
        StaticState.addJdk();
    }

    /** The next schedules are of another test. */
    public static void forgetProgram() {
        Sampling.forget();
    }

    private boolean mayGoOn() {
        return schedules < options.mostSchedules && learned.isEmpty() && !isSpoiled && !isLate
                && (schedules == 0 || System.nanoTime() < options.sliceEnd);
    }

    private void run(Strategy strategy, int variant) {
        Execution run = new Execution(options, facts, strategy, variant);
        isSpoiled = !Runner.perform(run);
        isLate = run.isLate;
        boolean isCut = run.isCut || strategy instanceof Tree && ((Tree) strategy).isRedundant;
        schedules++;
        cut += isCut ? 1 : 0;
        checksum = run.turns.checksum;
        learned.addAll(run.learned);
        unknown.addAll(run.unknown);
        assumed.addAll(run.assumed);
        drawsOnChance |= run.drawsOnChance;
        Sampling.noteLength(run.stepCount);
        if (options.outputs && !isCut && run.learned.isEmpty() && !run.failures.hasWatchdogFired
                && outputs.size() < MOST_OUTPUTS) {
            outputs.add(run.output.toString());
        }
        for (Map.Entry<String, Failures.Failure> entry : run.failures.all.entrySet()) {
            Failures.Failure failure = entry.getValue();
            Map<String, Object> known = failures.get(entry.getKey());
            if (known == null || (Long) known.get("cost") > failure.cost) {
                failures.put(entry.getKey(),
                        Story.object("key", entry.getKey(), "kind", failure.kind, "cost", failure.cost,
                        "variant", variant, "turns", run.turns.all(), "wakes", run.turns.wakes, "checksum", checksum,
                        "words", options.explains ? failure.words : null));
            }
        }
    }

    /**
     * Searches the subtree below these choices. Each is its fingerprint, the position of the chosen alternative, and
     * then the thread and the marks of each alternative. The result has the path that is left in the same form.
     */
    public Map<String, Object> searchTree(int[][] prefix) {
        List<Tree.Node> nodes = new ArrayList<>();
        for (int[] numbers : prefix) {
            Tree.Node node =
                    new Tree.Node(new int[numbers.length / 2 - 1], new int[numbers.length / 2 - 1], numbers[0]);
            node.chosen = numbers[1];
            for (int at = 0; at < node.threads.length; at++) {
                node.threads[at] = numbers[2 + 2 * at];
                node.marks[at] = numbers[3 + 2 * at];
            }
            nodes.add(node);
        }
        Tree tree = new Tree(options, nodes);
        for (boolean hasMore = true; hasMore && mayGoOn(); ) {
            run(tree, options.variant);
            hasMore = learned.isEmpty() && !isSpoiled && !isLate && tree.advance() && !tree.isTooDeep;
        }
        List<List<Integer>> path = new ArrayList<>();
        for (int depth = 0; depth < tree.path.size() && learned.isEmpty() && !tree.isTooDeep; depth++) {
            Tree.Node node = tree.path.get(depth);
            List<Integer> numbers = new ArrayList<>();
            numbers.add(node.fingerprint);
            numbers.add(node.chosen);
            for (int at = 0; at < node.threads.length; at++) {
                numbers.add(node.threads[at]);
                numbers.add(node.marks[at]);
            }
            path.add(numbers);
        }
        Map<String, Object> result = result();
        result.putAll(Story.object("path", path, "hasDiverged", tree.hasDiverged, "isTooDeep", tree.isTooDeep));
        return result;
    }

    /** Runs random schedules, from this seed on. They go through the variants if {@link Options#variant} is not 0. */
    public Map<String, Object> sample(int firstSeed) {
        for (int seed = firstSeed; mayGoOn(); seed++) {
            run(new Sampling(seed), options.variant == 0 ? 0 : (int) Math.floorMod(Chance.mix(seed), (long) VARIANTS));
        }
        return result();
    }

    /** Tries to find the schedule that these choices of version 1 stand for. */
    public Map<String, Object> retrace(int[] choices, int firstSeed) {
        for (int seed = firstSeed; mayGoOn(); seed++) {
            run(new Retracing(choices, seed), 0);
        }
        return result();
    }

    /** Follows one schedule. Without turns it is that of a plain run. */
    public Map<String, Object> replay(int[] turns, int[] wakes) {
        run(new Replay(turns, wakes), options.variant);
        return result();
    }

    private Map<String, Object> result() {
        if (Outside.foreignThread != null) {
            unknown.add(Outside.foreignThread);
        }
        List<String> assumptions = new ArrayList<>();
        for (Assumption assumption : assumed) {
            assumptions.add(assumption.name());
        }
        return Story.object("schedules", schedules, "cut", cut, "failures", failures.values(), "learned", learned,
                "unknown", unknown, "assumed", assumptions, "outputs", outputs, "checksum", checksum,
                "drawsOnChance", drawsOnChance, "isSpoiled", isSpoiled, "isLate", isLate);
    }
}
