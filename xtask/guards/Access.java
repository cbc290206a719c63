/** A use of a guarded field or method. The member has its class's binary name before it. */
record Access(String file, long line, String member) {
    /** Returns the place as threadcheck prints it. */
    String place() {
        return "(" + file.substring(file.lastIndexOf('/') + 1) + ":" + line + ")";
    }
}
