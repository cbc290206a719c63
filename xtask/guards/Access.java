import java.util.regex.Pattern;

/** A use of a guarded field or method. The member has its class's binary name before it. */
record Access(String file, long line, String member) {
    /** Tells whether a message of threadcheck is about this line, or about javac's accessor for the member. */
    boolean isSiteOf(String message) {
        String place = "(" + file.substring(file.lastIndexOf('/') + 1) + ":" + line + ")";
        return message.contains(place) || message.contains(".access$") && isNamedIn(message);
    }

    boolean isNamedIn(String message) {
        return Pattern.compile(Pattern.quote(member) + "\\b").matcher(message).find();
    }
}
