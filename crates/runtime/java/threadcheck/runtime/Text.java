package threadcheck.runtime;

import java.util.ArrayList;
import java.util.List;

/** Keeps users' text from being taken for anything else. */
final class Text {
    private Text() {}

    /** One line, with invisible characters and lone surrogates escaped. */
    static String printable(String text) {
        return escape(text, "\\u%04X");
    }

    /** A JSON string. Many readers refuse an escaped lone surrogate, so that stays visible as its escape. */
    static String json(String text) {
        return '"' + escape(text.replace("\\", "\\\\").replace("\"", "\\\""), "\\\\u%04X") + '"';
    }

    private static String escape(String text, String surrogateFormat) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int c = text.codePointAt(i);
            if (isInvisible(c)) {
                for (char unit : Character.toChars(c)) {
                    line.append(String.format("\\u%04X", (int) unit));
                }
            } else if (Character.getType(c) == Character.SURROGATE) {
                line.append(String.format(surrogateFormat, c));
            } else {
                line.appendCodePoint(c);
            }
        }
        return line.toString();
    }

    /** Whether a character is not seen, or changes how the text around it is laid out. */
    private static boolean isInvisible(int c) {
        int type = Character.getType(c);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }

    /** The reverse of {@link #fields}. */
    static String constant(String... fields) {
        List<String> escaped = new ArrayList<>();
        for (String field : fields) {
            escaped.add(field.replace("\\", "\\\\").replace("\n", "\\\n"));
        }
        return String.join("\n", escaped);
    }

    /** Splits a generated constant at line feeds. A backslash makes the next character plain. */
    static List<String> fields(String constant) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        for (int i = 0; i < constant.length(); i++) {
            char c = constant.charAt(i);
            if (c == '\n') {
                fields.add(field.toString());
                field.setLength(0);
            } else {
                field.append(c == '\\' ? constant.charAt(++i) : c);
            }
        }
        fields.add(field.toString());
        return fields;
    }
}
