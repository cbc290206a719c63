package threadcheck.runtime;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import threadcheck.runtime.Identities.Identity;

/** The bindings that have left a run whose variables are not all bound. */
final class Exclusions {
    /** Each with its number, so that a run that branched off sees only the earlier ones. */
    private final Map<List<Identity>, Long> own = new HashMap<>();
    private final Exclusions parent;
    private final long inherited;
    private long count;
    private int variables;
    private int nextSweep;

    /** Starts from what {@code parent} has now. That may be null. */
    Exclusions(Exclusions parent) {
        boolean isLink = parent != null && parent.count == 0;
        this.parent = isLink ? parent.parent : parent;
        inherited = parent == null ? 0 : isLink ? parent.inherited : parent.count;
        variables = parent == null ? 0 : parent.variables;
    }

    /** Whether any has a variable apart from these. */
    boolean reachBeyond(int bound) {
        return (variables & ~bound) != 0;
    }

    void add(Identity[] binding, int domain) {
        if (own.size() >= nextSweep) {
            own.keySet().removeIf(key -> key.stream().anyMatch(object -> object != null && object.get() == null));
            nextSweep = 64 + own.size() + own.size() / 2;
        }
        own.putIfAbsent(project(binding, domain), count++);
        variables |= domain;
    }

    /** Whether the part of a binding that has these variables has left. */
    boolean has(Identity[] binding, int domain) {
        List<Identity> key = project(binding, domain);
        long limit = count;
        for (Exclusions link = this; link != null; limit = link.inherited, link = link.parent) {
            if (link.own.getOrDefault(key, limit) < limit) {
                return true;
            }
        }
        return false;
    }

    /** True only if {@code other} has all of these. Null has none. */
    static boolean isWithin(Exclusions some, Exclusions other) {
        return some == null
                || other != null && some.count == 0 && some.parent == other.parent && some.inherited <= other.inherited;
    }

    private static List<Identity> project(Identity[] binding, int domain) {
        Identity[] part = new Identity[binding.length];
        Arrays.setAll(part, variable -> (domain & 1 << variable) == 0 ? null : binding[variable]);
        return Arrays.asList(part);
    }
}
