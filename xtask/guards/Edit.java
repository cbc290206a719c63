/** Replaces the characters from start up to end by a shorter text, and moves nothing else. */
record Edit(int start, int end, String replacement) {
    void applyTo(StringBuilder text) {
        for (int at = start; at < end; at++) {
            if (!Character.isWhitespace(text.charAt(at))) {
                text.setCharAt(at, ' ');
            }
        }
        text.replace(start, start + replacement.length(), replacement);
    }
}
