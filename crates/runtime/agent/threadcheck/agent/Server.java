package threadcheck.agent;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** One process of the binary, which rewrites one class at a time. It ends when its input is closed. */
final class Server {
    private static final int FIND = 1;
    private static final int REWRITE = 1;
    private static final int CHOOSE = 2;

    private final Process process;
    private final DataInputStream in;
    private final DataOutputStream out;
    /** Whether it has asked to be replaced, which frees what it knows of old class loaders. */
    boolean isFull;
    final Settings settings;

    /** What the configuration says of the detectors. */
    static final class Settings {
        final boolean races;
        final boolean locks;
        final boolean blocking;
        final List<String> nonBlockingThreads;
        final List<String> allowed;
        /** The setting {@code ui-thread}, or "" if that thread may block. */
        final String uiThread;

        Settings(DataInputStream in) throws IOException {
            races = in.readBoolean();
            locks = in.readBoolean();
            blocking = in.readBoolean();
            nonBlockingThreads = Wire.readTexts(in);
            allowed = Wire.readTexts(in);
            uiThread = Wire.readText(in);
        }
    }

    /** What has become of a class. */
    static final class Answer {
        /** Such as {@code a.B$C}. */
        String name;
        boolean isOwn;
        /** Null if the class stays as it is. */
        byte[] bytes;
        boolean hasChecks;
        /** The table of its events' sites. It is empty if it has no event. */
        byte[] sites;
        /** Whether the server has asked for another class's file. */
        boolean hasAskedLoader;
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
        settings = new Settings(in);
    }

    /** Those of these loaded classes of the JDK that would get events. */
    List<Class<?>> choose(List<Class<?>> classes) throws IOException {
        out.writeByte(CHOOSE);
        out.writeInt(classes.size());
        for (Class<?> type : classes) {
            Wire.writeText(out, type.getName().replace('.', '/'));
        }
        out.flush();
        byte[] choices = Wire.readBytes(in);
        List<Class<?>> chosen = new ArrayList<>();
        for (int at = 0; at < choices.length; at++) {
            if (choices[at] != 0) {
                chosen.add(classes.get(at));
            }
        }
        return chosen;
    }

    Answer rewrite(Request request, int firstSite) throws IOException {
        Loader loader = request.role == Request.Role.JDK ? null : Loader.of(request.source);
        out.writeByte(REWRITE);
        out.writeInt(loader == null ? 0 : loader.number);
        out.writeBoolean(loader != null && loader.readsClassPath);
        Wire.writeText(out, request.place.name);
        Wire.writeText(out, request.place.folder);
        out.writeByte(request.role.ordinal());
        out.writeBoolean(request.getsChecks);
        out.writeBoolean(request.getsEvents);
        out.writeBoolean(request.mayAddMembers);
        out.writeInt(firstSite);
        Wire.writeBytes(out, request.bytes);
        out.flush();
        Answer answer = new Answer();
        while (in.readUnsignedByte() == FIND) {
            answer.hasAskedLoader = true;
            supply(request.source, Wire.readText(in) + ".class");
        }
        answer.name = Wire.readText(in);
        answer.isOwn = in.readBoolean();
        answer.hasChecks = in.readBoolean();
        byte[] rewritten = Wire.readBytes(in);
        answer.bytes = rewritten.length == 0 ? null : rewritten;
        answer.sites = Wire.readBytes(in);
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
