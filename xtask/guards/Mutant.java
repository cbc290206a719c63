import java.util.List;

/**
 * A source file with one lock removed, and the accesses that the lock protected. It is suppressed
 * if the lock lies within a {@code @SuppressWarnings("GuardedBy")}.
 */
record Mutant(String file, long line, Region.Kind kind, List<Edit> edits, List<Access> accesses, boolean isSuppressed) {
    /** Returns the mutated text. Every line keeps its number, so findings can be compared. */
    String applyTo(String original) {
        StringBuilder text = new StringBuilder(original);
        for (Edit edit : edits) {
            edit.applyTo(text);
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return file + ":" + line + " " + kind.label;
    }
}
