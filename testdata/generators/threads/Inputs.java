import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** What can bear on the runs of an entry. The driver varies only these inputs, which keeps its search small. */
final class Inputs {
    final Set<Guard> guards = EnumSet.noneOf(Guard.class);
    /** The ids of the sites that the entry may reach. */
    final Set<Integer> sites = new HashSet<>();
    final boolean hasOverrides;
    private final Set<String> words;

    Inputs(Program program, Method entry) {
        StringBuilder text = new StringBuilder();
        boolean reachesOverride = false;
        for (Method method : entry.reach()) {
            guards.addAll(method.guards);
            reachesOverride |= method.kind == Method.Kind.OVERRIDE;
            text.append(Renderer.textOf(method));
            for (Line line : method.body) {
                if (line.site() != null) {
                    sites.add(line.site().id());
                }
            }
        }

        // An argument that is only passed on in its own place matters only if the callee mentions it.
        words = program.members.wordsOf(text.toString().replace(Method.ARGUMENTS + ")", ")"));
        hasOverrides = program.hasSubclass && (reachesOverride || !program.members.overridesFor(words).isEmpty());
    }

    boolean mentions(String word) {
        return words.contains(word);
    }

    boolean hasSecondObject() {
        return mentions("other") || mentions("cursor");
    }

    /** Tells whether code can run after a null has been dereferenced. */
    boolean hasHandlers() {
        return mentions("catch") || mentions("finally") || mentions("CompletableFuture");
    }
}
