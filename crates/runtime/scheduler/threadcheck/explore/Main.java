package threadcheck.explore;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import threadcheck.Violation;
import threadcheck.runtime.Loading;
import threadcheck.scheduler.Explorer;
import threadcheck.scheduler.Failures;
import threadcheck.scheduler.Options;

/** Does one job after another, in the form that the crate {@code explore} writes. */
public final class Main {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private static Subject subject;

    private Main() {}

    /** Everything comes through the channel. */
    public static void main(String[] ignored) {
        try {
            Channel.listen();
            Failures.onViolation = new Violations();
            Explorer.takeOverJvm();
            URL[] path = classPath();
            // On Linux this link ends in the thread's number, by which threadcheck keeps it on one core.
            String thread = new File("/proc/thread-self").getCanonicalFile().getName();
            while (true) {
                Map<String, Object> result = perform(Channel.next(), path);
                result.put("thread", thread);
                Channel.send(result);
            }
        } catch (Throwable failure) {
            StringWriter text = new StringWriter();
            failure.printStackTrace(new PrintWriter(text));
            Channel.send(Collections.singletonMap("crash", text.toString()));
            Runtime.getRuntime().halt(1);
        }
    }

    private static URL[] classPath() throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(new File(entry).toURI().toURL());
        }
        return urls.toArray(new URL[0]);
    }

    private static Map<String, Object> perform(Channel.Message job, URL[] path) {
        Subject asked = Subject.read(job);
        if (subject == null || !subject.isSameAs(asked)) {
            subject = asked;
            Explorer.forgetProgram();
        }
        Options options = readOptions(job);
        options.program = subject;
        subject.needsFramework = options.explains;
        options.isTest = subject.isTest();
        options.path = path;
        Explorer explorer = new Explorer(options);
        Map<String, Object> result;
        switch (job.text()) {
            case "tree":
                int[][] prefix = new int[job.number()][];
                for (int at = 0; at < prefix.length; at++) {
                    prefix[at] = job.numbers();
                }
                result = explorer.searchTree(prefix);
                break;
            case "sample":
                result = explorer.sample(job.number());
                break;
            case "retrace":
                result = explorer.retrace(job.numbers(), job.number());
                break;
            default:
                result = explorer.replay(job.numbers(), job.numbers());
                break;
        }
        subject.addTo(result);
        result.put("unchecked", Loading.problems());
        return result;
    }

    private static Options readOptions(Channel.Message job) {
        Options options = new Options();
        List<String> switches = Arrays.asList(job.texts());
        options.hasSleepSets = switches.contains("sleep");
        options.isDynamic = switches.contains("dynamic");
        options.hasAtomicLocks = switches.contains("locks");
        options.hasAtomicChores = switches.contains("pools");
        options.stopsAtEveryAccess = switches.contains("every-access");
        options.outputs = switches.contains("outputs");
        options.races = switches.contains("races");
        options.explains = switches.contains("explain");
        options.isDebugged = switches.contains("debug");
        options.facts = job.texts();
        options.variant = job.number();
        options.mostSteps = job.number();
        options.longTimeoutNanos = NANOS_PER_MILLI * job.number();
        options.shard = job.number();
        options.shards = job.number();
        options.mostSchedules = job.number();
        options.sliceEnd = System.nanoTime() + NANOS_PER_MILLI * job.number();
        options.deadline = System.nanoTime() + NANOS_PER_MILLI * job.number();
        return options;
    }

    private static final class Violations implements Consumer<Object> {
        @Override
        public void accept(Object report) {
            Violation violation = (Violation) report;
            List<String> text = new ArrayList<>();
            for (String line : violation.toString().split("\\R")) {
                if (!line.startsWith("  at ")) {
                    text.add(line);
                }
            }
            Failures.breaksContract(violation.contract(), text, violation.stack().toArray(new StackTraceElement[0]));
        }
    }
}
