package threadcheck.events;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import threadcheck.runtime.Loading;

/**
 * Searches the order of locks for cycles in which each edge has a thread of its own, and all those threads
 * could be at their edges at once. One search runs at a time.
 */
final class Cycles {
    private static final long MOST_STEPS = 20_000_000;
    /** The pairs of sites that a reported cycle has. No further cycle is sought from them. */
    private static final Set<Long> REPORTED = new HashSet<>();

    private final List<Edge> path = new ArrayList<>();
    private final List<Dependency.Use> uses = new ArrayList<>();
    private long steps;
    private int longest;
    private boolean couldBeLonger;

    /** From one of a dependency's held locks to its wanted one. */
    static final class Edge {
        final Dependency dependency;
        /** The held lock's position in the dependency. */
        final int held;

        Edge(Dependency dependency, int held) {
            this.dependency = dependency;
            this.held = held;
        }

        LockNode from() {
            return dependency.locks[held];
        }

        LockNode to() {
            return dependency.locks[0];
        }

        /** Whether a thread at this edge waits for a thread that is at the next. */
        boolean waitsFor(Edge next) {
            return next.from() == to() && next.dependency.kinds[next.held].excludes(dependency.kinds[0]);
        }

        long sites() {
            return (long) dependency.sites[held] << Word.SITE_BITS | dependency.sites[0];
        }
    }

    static void search(List<Dependency> dependencies) {
        List<LockNode> nodes = new ArrayList<>();
        try {
            connect(dependencies, nodes);
            new Cycles().searchFrom(withoutDeadEnds(nodes));
        } finally {
            for (LockNode node : nodes) {
                node.edges = null;
                node.entering = 0;
            }
        }
    }

    /** Only a lock that is held while another is wanted can be on a cycle, so the others get no node. */
    private static void connect(List<Dependency> dependencies, List<LockNode> nodes) {
        for (Dependency dependency : dependencies) {
            for (int held = 1; held < dependency.locks.length; held++) {
                if (dependency.locks[held].edges == null) {
                    nodes.add(dependency.locks[held]);
                    dependency.locks[held].edges = new ArrayList<>(0);
                }
            }
        }
        for (Dependency dependency : dependencies) {
            for (int held = 1; held < dependency.locks.length && dependency.locks[0].edges != null; held++) {
                dependency.locks[held].edges.add(new Edge(dependency, held));
                dependency.locks[0].entering++;
            }
        }
    }

    /** Takes away each lock that no edge enters, again and again. No edge is left of an order without cycles. */
    private static List<Edge> withoutDeadEnds(List<LockNode> nodes) {
        Deque<LockNode> first = new ArrayDeque<>();
        for (LockNode node : nodes) {
            if (node.entering == 0) {
                first.add(node);
            }
        }
        while (!first.isEmpty()) {
            LockNode node = first.remove();
            for (Edge edge : node.edges) {
                if (--edge.to().entering == 0) {
                    first.add(edge.to());
                }
            }
            node.edges.clear();
        }
        List<Edge> left = new ArrayList<>();
        for (LockNode node : nodes) {
            left.addAll(node.edges);
        }
        return left;
    }

    /** Short cycles are found first. */
    private void searchFrom(List<Edge> edges) {
        couldBeLonger = true;
        for (longest = 2; couldBeLonger && steps < MOST_STEPS; longest += Math.max(1, longest / 2)) {
            couldBeLonger = false;
            for (Edge edge : edges) {
                if (!isReported(edge)) {
                    extend(edge);
                }
            }
        }
        if (steps >= MOST_STEPS) {
            Loading.unchecked("the order of locks is too tangled to be searched in full for cycles");
        }
    }

    /** The sites of a lock in the JDK say little, as any code may have called it. */
    private static boolean isReported(Edge edge) {
        return REPORTED.contains(edge.sites()) && (Sites.get(edge.dependency.sites[0]) == null
                || Sites.get(edge.dependency.sites[0]).isOwn || edge.to().entering > 1);
    }

    /** Returns whether the path with this further edge has led to a cycle. */
    private boolean extend(Edge edge) {
        for (Edge earlier : path) {
            if (earlier.from() == edge.from() || earlier.dependency.excludes(edge.dependency)) {
                return false;
            }
        }
        path.add(edge);
        boolean isFound = false;
        for (Dependency.Use use : edge.dependency.uses) {
            if (!isFound && steps++ < MOST_STEPS && canOverlapAll(use)) {
                uses.add(use);
                isFound = closeOrExtend(edge);
                uses.remove(uses.size() - 1);
            }
        }
        path.remove(path.size() - 1);
        return isFound;
    }

    private boolean canOverlapAll(Dependency.Use use) {
        for (Dependency.Use earlier : uses) {
            if (!earlier.segment.canOverlap(use.segment)) {
                return false;
            }
        }
        return true;
    }

    private boolean closeOrExtend(Edge last) {
        if (path.size() > 1 && last.waitsFor(path.get(0))) {
            for (Edge edge : path) {
                REPORTED.add(edge.sites());
            }
            CycleReport.publish(path, uses);
            return true;
        } else if (path.size() == longest) {
            couldBeLonger = true;
            return false;
        }
        for (Edge next : last.to().edges) {
            boolean canClose = path.size() + 1 < longest || next.to() == path.get(0).from();
            couldBeLonger |= !canClose && next.dependency.uses.length > 0;
            if (steps++ < MOST_STEPS && canClose && last.waitsFor(next) && extend(next)) {
                return true;
            }
        }
        return false;
    }
}
