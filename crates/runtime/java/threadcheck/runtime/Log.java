package threadcheck.runtime;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Appends JSON lines. Each is one write to a file opened for appending, which the operating system
 * keeps whole among other processes' writes. A channel would be closed by an interrupted thread.
 *
 * <p>A run's records stand between a start and an end that counts them, so a reader can tell if any
 * is lost. The file is opened for each record, in case it has been replaced since the last.
 */
final class Log implements Runnable {
    /** Null if nothing is logged. */
    private final File file;
    /** A second log that gets the same records, or null. */
    private final Log copy;
    private final String run = Long.toHexString(new Random().nextLong() ^ System.currentTimeMillis());
    private final AtomicBoolean hasFailed = new AtomicBoolean();
    /** A pipe stays open, because its reader takes closing for the end. */
    private FileOutputStream pipe;
    private long records;

    /** Writes to both files. An empty path stands for none. */
    static Log of(String path, String other) {
        return path.isEmpty() ? new Log(other, null) : new Log(path, other.isEmpty() ? null : new Log(other, null));
    }

    private Log(String path, Log copy) {
        this.copy = copy;
        file = path.isEmpty() ? null : new File(path).getAbsoluteFile();
        if (file == null) {
            return;
        }
        if (file.getParentFile() != null) {
            file.getParentFile().mkdirs();
        }
        writeHere("start", "");
        Shutdown.add("threadcheck-log", this);
    }

    /** Ends the run. Other shutdown hooks may still add records. */
    @Override
    public void run() {
        writeHere("end", "");
    }

    /** The fields that all records about one site and caller have. */
    String describe(Report report) {
        if (file == null) {
            return "";
        }
        StackTraceElement frame = report.caller();
        Origin origin = report.origin();
        return site(report.site)
                + field("caller", frame == null ? "" : frame.toString())
                + field("origin", origin.own)
                + (origin.library.isEmpty() ? "" : field("through", origin.library))
                + ",\"threw\":" + (report.cause() != null);
    }

    /** The evidence is that of the first violation of a site and caller, and otherwise null. */
    void violation(String described, String thread, long count, Report evidence) {
        if (file == null) {
            return;
        }
        List<String> tests = evidence == null ? Collections.emptyList() : Loading.tests(evidence.stack());
        write("violation", described + field("thread", thread) + ",\"count\":" + count
                + (tests.isEmpty() ? "" : list("tests", tests))
                + (evidence == null
                        ? ""
                        : list("explanation", evidence.explanation) + list("stack", evidence.callers())));
    }

    void taken(String described, String thread, long count) {
        write("taken", described + field("thread", thread) + ",\"count\":" + count);
    }

    void ran(Site site) {
        write("ran", site(site));
    }

    void warning(String message) {
        write("warning", field("message", message));
    }

    /** The agent has seen own code. */
    void checked() {
        write("checked", "");
    }

    void unknown(String message) {
        write("unknown", field("message", message));
    }

    /** A detector's finding. {@code place} is the first of its places, or null. */
    void finding(String rule, String subject, String message, String identity, StackTraceElement place,
            List<String> places, List<String> details, List<String> tests) {
        String source = place == null || place.getFileName() == null ? "" : place.getFileName();
        write("finding", field("contract", rule) + field("target", subject) + field("message", message)
                + field("identity", identity)
                + field("class", place == null ? "" : place.getClassName())
                + field("method", place == null ? "" : place.getMethodName())
                + field("source", source) + ",\"line\":" + (place == null ? 0 : Math.max(0, place.getLineNumber()))
                + list("places", places) + list("explanation", details) + list("tests", tests));
    }

    void inLibraries(long count) {
        write("libraries", ",\"count\":" + count);
    }

    private static String site(Site site) {
        return field("class", site.className)
                + field("method", site.method)
                + field("descriptor", site.descriptor)
                + field("source", site.source)
                + ",\"line\":" + site.line
                + field("contract", site.contract)
                + field("kind", site.kind)
                + field("target", site.target);
    }

    private static String field(String name, String value) {
        return ",\"" + name + "\":" + Text.json(value);
    }

    private static String list(String name, List<?> items) {
        StringBuilder list = new StringBuilder(",\"" + name + "\":[");
        for (int i = 0; i < items.size(); i++) {
            list.append(i == 0 ? "" : ",").append(Text.json(items.get(i).toString()));
        }
        return list.append(']').toString();
    }

    private void write(String type, String fields) {
        writeHere(type, fields);
        if (copy != null) {
            copy.writeHere(type, fields);
        }
    }

    private void writeHere(String type, String fields) {
        try {
            if (file != null) {
                append(type, fields);
            }
        } catch (IOException e) {
            if (!hasFailed.getAndSet(true)) {
                markAsIncomplete();
                System.err.println("threadcheck: cannot write the log " + Text.printable(file + ": " + e.getMessage()));
            }
        }
    }

    private synchronized void append(String type, String fields) throws IOException {
        boolean isEnd = type.equals("end");
        if (!isEnd && !type.equals("start")) {
            records++;
        }
        String line = "{\"version\":2,\"type\":\"" + type + '"' + field("run", run)
                + (isEnd ? ",\"records\":" + records : fields) + "}\n";
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        if (pipe == null && file.exists() && !file.isFile()) {
            pipe = new FileOutputStream(file, true);
        }
        if (pipe != null) {
            pipe.write(bytes);
            return;
        }
        try (FileOutputStream out = new FileOutputStream(file, true)) {
            out.write(bytes);
        }
    }

    /** Puts a zero for the last line feed, which needs no room on a full disk. Other runs may be in the log. */
    private void markAsIncomplete() {
        if (!file.isFile() || file.length() == 0) {
            return;
        }
        try (RandomAccessFile log = new RandomAccessFile(file, "rw")) {
            long last = log.length() - 1;
            log.seek(last);
            if (log.read() == '\n') {
                log.seek(last);
                log.write(0);
            }
        } catch (IOException alsoFailed) {
            // The message on stderr is all that is left.
        }
    }
}
