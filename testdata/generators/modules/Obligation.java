/**
 * One entry of {@code obligations} in the JSON of {@code verify}.
 *
 * @param line null for an obligation of a whole class
 */
record Obligation(String subject, String source, Integer line, String rule, String claim, String verdict) {
    boolean isProved() {
        return verdict.equals("proved");
    }

    boolean isRefuted() {
        return verdict.equals("refuted");
    }

    boolean isOfClass() {
        return !subject.contains("(");
    }

    String describe() {
        return subject + (line == null ? "" : ", line " + line) + ": " + verdict + " that " + claim;
    }
}
