package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.List;

/**
 * The complete search of one subtree of the choices, depth first and with sleep sets. It keeps only the current path.
 * The crate {@code explore} holds the rest of the tree, and hands its open branches to the JVMs.
 */
final class Tree extends Strategy {
    /** An alternative's marks. The crate {@code explore} has them too. */
    static final int ASLEEP = 1;
    static final int WANTED = 2;
    /** It has been given to a search before the one that is chosen now. */
    static final int DONE = 4;

    /** No tree that is deeper can be searched to its end. */
    private static final int MOST_CHOICES = 20_000;
    private static final int MOST_STEPS = 100_000;
    /** The top of the tree is split into about so many parts for each shard. */
    private static final int PARTS = 32;

    /** A choice between threads, or between the waiters that a {@code notify} can wake. */
    static final class Node {
        /** The alternatives, which are the threads' numbers. */
        final int[] threads;
        final int[] marks;
        /** Sums up the state, so that a program which does something else is noticed. */
        final int fingerprint;
        int chosen;

        Node(int[] threads, int[] marks, int fingerprint) {
            this.threads = threads;
            this.marks = marks;
            this.fingerprint = fingerprint;
        }
    }

    /** Stands for each choice past {@link #MOST_CHOICES}. */
    static final Node TOO_DEEP = new Node(new int[0], new int[0], 0);

    final List<Node> path;
    boolean hasDiverged;
    /** Whether an order that has to be tried lies past {@link #MOST_CHOICES}. */
    boolean isTooDeep;
    /** Whether the rest of this schedule has been explored already, or belongs to another shard. */
    boolean isRedundant;

    private final Options options;
    /** How many choices lead to the subtree. */
    private final int rootDepth;
    private int depth;
    /** The choices up to here are those of an earlier schedule. */
    private int repeated;
    private Node latest;
    private long breadth = 1;
    private long pathHash;

    Tree(Options options, List<Node> prefix) {
        this.options = options;
        path = new ArrayList<>(prefix);
        rootDepth = prefix.size();
        repeated = rootDepth - 1;
    }

    @Override
    boolean needsSteps(Execution run) {
        return !isRedundant && !isTooDeep && run.stepCount <= MOST_STEPS;
    }

    @Override
    Actor pick(Execution run, List<Actor> enabled, Actor usual) {
        latest = null;
        isTooDeep |= run.stepCount > MOST_STEPS && enabled.size() > 1 && !isRedundant;
        if (isRedundant || isTooDeep) {
            return usual;
        }
        // Whether such a timeout can expire depends on all threads, so nothing is left out where one can.
        boolean isBarrier = false;
        for (int at = 0; at < enabled.size() && !usual.pending.isReady(); at++) {
            isBarrier |= !enabled.get(at).pending.timeout.mayBeEarly;
        }
        for (int at = 0; isBarrier && at < run.live.size(); at++) {
            run.live.get(at).isAsleep = false;
        }
        Actor next = usual;
        if (enabled.size() > 1 && depth == MOST_CHOICES) {
            latest = TOO_DEEP;
            next.isAsleep = false;
        } else if (enabled.size() > 1) {
            latest = follow(run, enabled, usual, isBarrier);
            next = latest == null ? usual : enabled.get(latest.chosen);
        }
        if (next.isAsleep && !isRedundant) {
            abandon(run);
        }
        for (int at = 0; at < run.live.size(); at++) {
            Actor actor = run.live.get(at);
            actor.isAsleep &= !actor.pending.mayConflictWith(next.pending);
        }
        for (int at = 0; latest != null && at < latest.marks.length && options.hasSleepSets && !isBarrier; at++) {
            Actor tried = enabled.get(at);
            tried.isAsleep |= (latest.marks[at] & DONE) != 0 && !tried.pending.mayConflictWith(next.pending);
        }
        return next;
    }

    private Node follow(Execution run, List<Actor> enabled, Actor usual, boolean triesAll) {
        int fingerprint = 0;
        for (int at = 0; at < enabled.size(); at++) {
            Site site = enabled.get(at).pending.site;
            fingerprint = 31 * (31 * fingerprint + enabled.get(at).number) + (site == null ? 0 : site.place.hashCode());
        }
        fingerprint = 31 * fingerprint + run.stepCount;
        if (depth == path.size()) {
            Node node = new Node(new int[enabled.size()], new int[enabled.size()], fingerprint);
            node.chosen = -1;
            for (int at = 0; at < enabled.size(); at++) {
                Actor actor = enabled.get(at);
                node.threads[at] = actor.number;
                node.marks[at] = actor.isAsleep ? ASLEEP : 0;
                boolean isBetter = node.chosen < 0 || actor == usual
                        || enabled.get(node.chosen) != usual && !enabled.get(node.chosen).pending.isReady();
                node.chosen = isBetter && !actor.isAsleep ? at : node.chosen;
            }
            if (node.chosen < 0) {
                abandon(run);
                return null;
            }
            extend(node, triesAll);
        }
        return descend(run, fingerprint);
    }

    @Override
    int choose(Execution run, int alternatives) {
        if (isRedundant || isTooDeep) {
            return 0;
        } else if (depth == MOST_CHOICES) {
            isTooDeep = true;
            return 0;
        } else if (depth == path.size()) {
            Node node = new Node(new int[alternatives], new int[alternatives], alternatives);
            for (int at = 0; at < alternatives; at++) {
                node.threads[at] = at;
            }
            extend(node, true);
        }
        Node node = descend(run, alternatives);
        return node == null ? 0 : node.chosen;
    }

    /** Every shard walks the whole top of the tree, in which nothing depends on what lies below. */
    private boolean isTop() {
        return options.shards > 1 && breadth < (long) PARTS * options.shards;
    }

    private void extend(Node node, boolean triesAll) {
        for (int at = 0; at < node.marks.length; at++) {
            node.marks[at] |= at == node.chosen || triesAll || !options.isDynamic || isTop() ? WANTED : 0;
        }
        path.add(node);
    }

    private Node descend(Execution run, int fingerprint) {
        Node node = path.get(depth);
        if (node.fingerprint != fingerprint) {
            hasDiverged = true;
            isRedundant = true;
            return null;
        }
        depth++;
        if (isTop()) {
            int awake = 0;
            for (int marks : node.marks) {
                awake += (marks & ASLEEP) == 0 ? 1 : 0;
            }
            breadth *= awake;
            pathHash = Chance.mix(pathHash + node.chosen + 1);
            isRedundant = !isTop() && Math.floorMod(pathHash, (long) options.shards) != options.shard;
        }
        return node;
    }

    private void abandon(Execution run) {
        noteWaiting(run);
        isRedundant = true;
    }

    @Override
    void noteTaken(Execution run, Step step) {
        step.node = latest;
        if (depth > repeated && needsSteps(run) && options.isDynamic) {
            isTooDeep = !Reversals.find(run, step);
        }
    }

    @Override
    void noteMerged(Execution run, Step.Touch touch) {
        if (depth > repeated && needsSteps(run) && options.isDynamic) {
            isTooDeep = !Reversals.find(run, touch, touch.step.before, true);
        }
    }

    @Override
    void noteAdded(Execution run, Step.Touch touch) {
        for (int at = 0; at < run.live.size(); at++) {
            Actor actor = run.live.get(at);
            actor.isAsleep = actor.isAsleep && !actor.pending.isOpen && !actor.pending.conflictsWith(touch);
        }
    }

    @Override
    void noteWaiting(Execution run) {
        for (int at = 0; at < run.live.size() && needsSteps(run) && options.isDynamic; at++) {
            Step step = run.live.get(at).pending;
            if (!step.isReady()) {
                isTooDeep = !Reversals.find(run, step);
            }
        }
    }

    /** Moves to the next schedule. Returns false if the subtree has none left, or the program has diverged. */
    boolean advance() {
        hasDiverged |= depth < path.size() && !isRedundant && !isTooDeep;
        if (hasDiverged) {
            return false;
        }
        isRedundant = false;
        depth = 0;
        breadth = 1;
        pathHash = 0;
        for (; path.size() > rootDepth; path.remove(path.size() - 1)) {
            Node node = path.get(path.size() - 1);
            node.marks[node.chosen] |= DONE;
            for (int at = 0; at < node.marks.length; at++) {
                if (node.marks[at] == WANTED) {
                    node.chosen = at;
                    repeated = path.size() - 1;
                    return true;
                }
            }
        }
        return false;
    }
}
