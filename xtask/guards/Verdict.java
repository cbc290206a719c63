import java.util.List;

/** What threadcheck says of a mutant, compared with what it says of the unchanged file. */
enum Verdict {
    REFUTED("refuted"),
    UNKNOWN("unknown"),
    ALREADY_REFUTED("refuted, as it is with the lock"),
    ALREADY_UNKNOWN("unknown, as it is with the lock"),
    UNCHECKED("left unchecked"),
    PROVED("proved");

    final String label;

    Verdict(String label) {
        this.label = label;
    }

    static Verdict of(Mutant mutant, Report unchanged, Report mutated) {
        if (hasNew(unchanged.refutations(), mutated.refutations())) {
            return REFUTED;
        }
        if (hasNew(unchanged.unknown(), mutated.unknown())) {
            return UNKNOWN;
        }
        // A report that has not changed is a proof only if it has nothing to say of the accesses.
        List<String> places = mutant.accesses().stream().map(Access::place).toList();
        if (mentions(mutated.refutations(), places)) {
            return ALREADY_REFUTED;
        }
        if (mentions(mutated.unknown(), places)) {
            return ALREADY_UNKNOWN;
        }
        List<String> members = mutant.accesses().stream().map(Access::member).toList();
        return mentions(mutated.unchecked(), members) ? UNCHECKED : PROVED;
    }

    static boolean hasNew(List<String> before, List<String> after) {
        return !before.containsAll(after);
    }

    private static boolean mentions(List<String> lines, List<String> words) {
        return lines.stream().anyMatch(line -> words.stream().anyMatch(line::contains));
    }
}
