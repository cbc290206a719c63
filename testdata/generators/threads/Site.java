/** A place where a rule must hold. The context lists the constructs around it, from the outside in. */
record Site(int id, Kind kind, String context) {
    enum Kind {
        CALL("call"),
        REFERENCE("method reference"),
        FIELD("field access");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }
}
