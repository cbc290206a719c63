package threadcheck.runtime;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kotlin numbers inlined code past the end of the file. The class's source map has the line of the call. */
final class InlinedLines {
    /** A row of JSR 45: the source line, the file, the first line in the class, and how many there are. */
    private static final Pattern ROW = Pattern.compile("(?m)^(\\d{1,9})(?:#\\d+)?:(\\d{1,9})(?:,(\\d{1,9}))?$");
    private static final Map<StackTraceElement, StackTraceElement> MAPPED = new ConcurrentHashMap<>();

    private InlinedLines() {}

    static StackTraceElement mapped(StackTraceElement frame) {
        if (frame.getFileName() == null || !frame.getFileName().endsWith(".kt")) {
            return frame;
        }
        StackTraceElement known = MAPPED.get(frame);
        if (known == null) {
            known = look(frame);
            MAPPED.put(frame, known);
        }
        return known;
    }

    private static StackTraceElement look(StackTraceElement frame) {
        String file = classFile(frame.getClassName());
        int start = file.indexOf("\n*S KotlinDebug\n");
        int end = start < 0 ? -1 : file.indexOf("\n*E", start);
        Matcher row = ROW.matcher(end < 0 ? "" : file.substring(start, end));
        while (row.find()) {
            int offset = frame.getLineNumber() - Integer.parseInt(row.group(2));
            if (offset >= 0 && offset < (row.group(3) == null ? 1 : Integer.parseInt(row.group(3)))) {
                return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), Integer.parseInt(row.group(1)));
            }
        }
        return frame;
    }

    /** With one character for each byte, or "" if it cannot be read. */
    private static String classFile(String className) {
        Class<?> type = LiveFrame.walk(frames -> {
            while (frames.hasNext()) {
                LiveFrame frame = frames.next();
                if (frame.className().equals(className)) {
                    return frame.type();
                }
            }
            return null;
        });
        String path = "/" + className.replace('.', '/') + ".class";
        try (InputStream in = type == null ? null : type.getResourceAsStream(path)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int length; in != null && (length = in.read(buffer)) >= 0; ) {
                bytes.write(buffer, 0, length);
            }
            return bytes.toString("ISO-8859-1");
        } catch (IOException unreadable) {
            return "";
        }
    }
}
