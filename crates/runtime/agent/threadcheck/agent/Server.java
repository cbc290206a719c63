package threadcheck.agent;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;

/** One process of the binary, which rewrites one class at a time. It ends when its input is closed. */
final class Server {
    private static final int FIND = 1;

    private final Process process;
    private final DataInputStream in;
    private final DataOutputStream out;
    /** Whether it has asked to be replaced, which frees what it knows of old class loaders. */
    boolean isFull;

    /** What has become of a class. */
    static final class Answer {
        /** Such as {@code a.B$C}. */
        String name;
        boolean isOwn;
        /** Null if the class stays as it is. */
        byte[] bytes;
        /** The classes of the runtime that the new class names. */
        List<String> needs;
        /** The rules that were left out. */
        List<String> unchecked;
        /** Why the run says nothing for sure. */
        List<String> unknown;
    }

    Server(List<String> command, Host host) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        process = builder.start();
        in = new DataInputStream(process.getInputStream());
        out = new DataOutputStream(process.getOutputStream());
        Wire.writeText(out, System.getProperty("java.class.path", ""));
        out.writeBoolean(host == Host.PROGRAM);
        out.flush();
    }

    Answer rewrite(Loader loader, ClassLoader source, Locations.Place place, byte[] bytes) throws IOException {
        out.writeInt(loader.number);
        out.writeBoolean(loader.readsClassPath);
        Wire.writeText(out, place.name);
        Wire.writeText(out, place.folder);
        out.writeBoolean(place.isOwn);
        Wire.writeBytes(out, bytes);
        out.flush();
        while (in.readUnsignedByte() == FIND) {
            supply(source, Wire.readText(in) + ".class");
        }
        Answer answer = new Answer();
        answer.name = Wire.readText(in);
        answer.isOwn = in.readBoolean();
        byte[] rewritten = Wire.readBytes(in);
        answer.bytes = rewritten.length == 0 ? null : rewritten;
        answer.needs = Wire.readTexts(in);
        answer.unchecked = Wire.readTexts(in);
        answer.unknown = Wire.readTexts(in);
        isFull = in.readBoolean();
        return answer;
    }

    /** Sends the file of a class without loading it. One of the JDK's, or one that is not found, is empty. */
    private void supply(ClassLoader source, String file) throws IOException {
        String place = "";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            URL url = source.getResource(file);
            place = url == null ? "" : url.toString();
            if (url != null && !url.getProtocol().equals("jrt") && !place.contains("/jre/lib/")) {
                copy(source.getResourceAsStream(file), bytes);
            }
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            // The server reports what it lacks.
            bytes.reset();
        }
        Wire.writeText(out, place);
        Wire.writeBytes(out, bytes.toByteArray());
        out.flush();
    }

    private static void copy(InputStream from, ByteArrayOutputStream to) throws IOException {
        try (InputStream stream = from) {
            byte[] buffer = new byte[8192];
            for (int length = stream == null ? -1 : stream.read(buffer); length >= 0; length = stream.read(buffer)) {
                to.write(buffer, 0, length);
            }
        }
    }

    /** Returns when the process has ended. A JVM that exits before that waits 300 ms for the thread that watches it. */
    void close() {
        process.destroyForcibly();
        boolean isInterrupted = Thread.interrupted();
        try {
            process.waitFor();
        } catch (InterruptedException again) {
            isInterrupted = true;
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
