/**
 * A statement with holes. A line {@code BLOCK} becomes further statements, and a line {@code SITE} becomes one site.
 * {@code $cond} is one condition wherever it occurs, and {@code $v} is a new name.
 */
record Template(String name, String text) {
    Template with(String placeholder, String value) {
        return new Template(name, text.replace(placeholder, value));
    }
}
