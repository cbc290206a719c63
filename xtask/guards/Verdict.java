import java.util.List;
import java.util.function.BiPredicate;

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
        if (mentions(mutant, mutated.refutations(), Access::isSiteOf)) {
            return ALREADY_REFUTED;
        }
        if (mentions(mutant, mutated.unknown(), Access::isSiteOf)) {
            return ALREADY_UNKNOWN;
        }
        return mentions(mutant, mutated.unchecked(), Access::isNamedIn) ? UNCHECKED : PROVED;
    }

    static boolean hasNew(List<String> before, List<String> after) {
        return !before.containsAll(after);
    }

    private static boolean mentions(Mutant mutant, List<String> messages, BiPredicate<Access, String> matches) {
        return mutant.accesses().stream()
                .anyMatch(access -> messages.stream().anyMatch(message -> matches.test(access, message)));
    }
}
