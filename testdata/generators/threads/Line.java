/** A line of a program, as {@code verify} gets it and as the oracle runs it. The site is null if it has none. */
record Line(String plain, String probed, Site site) {
    static Line of(String text) {
        return new Line(text, text, null);
    }
}
