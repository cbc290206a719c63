package threadcheck.events;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import threadcheck.runtime.Finding;
import threadcheck.runtime.Loading;

/** Puts a cycle of locks into words. */
final class CycleReport {
    private CycleReport() {}

    /** The cycle is a finding if own code takes one of its locks, itself or through the JDK. */
    static void publish(List<Cycles.Edge> edges, List<Dependency.Use> uses) {
        Finding finding = new Finding("lock cycle");
        Set<String> methods = new TreeSet<>();
        List<String> locks = new ArrayList<>();
        boolean isOwn = false;
        for (int at = 0; at < edges.size(); at++) {
            Dependency dependency = edges.get(at).dependency;
            Dependency.Use use = uses.get(at);
            int held = edges.get(at).held;
            Site outer = Sites.get(dependency.sites[held]);
            Site inner = Sites.get(dependency.sites[0]);
            StackTraceElement place = inner != null && inner.isOwn ? inner.frame : Finding.nearestOfProgram(use.stack);
            isOwn |= inner != null && inner.isOwn || outer != null && outer.isOwn || Finding.isCalledByOwn(use.stack);
            if (place != null) {
                finding.addPlace(place);
                methods.add(Finding.method(place));
            }
            String wanted = dependency.kinds[0].describe(dependency.locks[0].type, (at + 1) % edges.size() + 1);
            String holding = dependency.kinds[held].describe(dependency.locks[held].type, at + 1);
            locks.add(dependency.locks[held].type);
            finding.add(use.segment.runner + " took " + wanted + " while it held " + holding
                    + (outer == null ? "" : " (locked at " + outer.place() + ")"));
            finding.addStack(use.stack);
            finding.add(use.segment.runner.origin());
        }
        finding.add("fix: take these locks in the same order everywhere, or release one before taking the next");
        String cycle = "lock cycle of " + edges.size() + " locks";
        if (isOwn) {
            String identity = cycle + " in " + String.join(" and ", methods);
            finding.publish(String.join(", ", locks), cycle + " that could deadlock", identity);
        } else {
            Loading.countInLibraries();
        }
    }
}
