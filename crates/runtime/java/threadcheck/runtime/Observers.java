package threadcheck.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import threadcheck.ThreadCheck;
import threadcheck.Violation;
import threadcheck.ViolationError;

/** The state behind {@link ThreadCheck}. */
public final class Observers {
    private static final int MOST_PENDING = 1000;
    private static final int MOST_SHOWN = 10;

    private static final List<Consumer<? super Violation>> HANDLERS = new CopyOnWriteArrayList<>();
    private static final AtomicInteger SUSPENDED = new AtomicInteger();
    private static final Map<String, Violation> PENDING = new LinkedHashMap<>();
    /** How many violations each count has had since they were last taken. It shares the lock of PENDING. */
    private static final Map<Tally.Count, Long> UNTAKEN = new LinkedHashMap<>();

    private Observers() {}

    /** See {@link ThreadCheck#addHandler}. */
    public static ThreadCheck.Scope addHandler(Consumer<? super Violation> handler) {
        HANDLERS.add(Objects.requireNonNull(handler, "handler"));
        return once(() -> HANDLERS.remove(handler));
    }

    /** See {@link ThreadCheck#suspend}. */
    public static ThreadCheck.Scope suspendThread() {
        return raise(ThreadState.suspended());
    }

    /** See {@link ThreadCheck#suspendAll}. */
    public static ThreadCheck.Scope suspendAll() {
        return raise(SUSPENDED);
    }

    /** See {@link ThreadCheck#takeViolations}. The log notes them as taken. */
    public static List<Violation> take() {
        synchronized (PENDING) {
            UNTAKEN.forEach(Tally.Count::take);
            return collect();
        }
    }

    /** Returns and forgets the violations so far, on behalf of a test framework that will fail on them. */
    public static List<Violation> collect() {
        synchronized (PENDING) {
            List<Violation> all = new ArrayList<>(PENDING.values());
            PENDING.clear();
            UNTAKEN.clear();
            return all;
        }
    }

    /**
     * Starts the log if this loader has an output folder of {@code instrument} on its path. A run that
     * reaches no check is then known to have had the rewritten classes.
     */
    public static void expectChecks(ClassLoader loader) {
        if (loader != null && loader.getResource(".threadcheck-outputs") != null) {
            Objects.requireNonNull(Settings.LOG);
        }
    }

    /** Whether the JUnit extension is to fail tests. */
    public static boolean failsTests() {
        return !System.getProperty("threadcheck.junit", "").trim().equalsIgnoreCase("off");
    }

    /** Throws an error that lists the violations, if there are any, with the first one's stack. */
    public static void failOn(List<Violation> violations) {
        if (violations.isEmpty()) {
            return;
        }
        int count = violations.size();
        StringBuilder text = new StringBuilder(count == 1 ? "" : count + " violations");
        for (Violation violation : violations.subList(0, Math.min(count, MOST_SHOWN))) {
            text.append(count == 1 ? "" : System.lineSeparator()).append(((Report) violation).message());
            StackTraceElement caller = ((Report) violation).origin().frame;
            text.append(
                    count == 1 || caller == null
                            ? ""
                            : System.lineSeparator() + "  at " + Text.printable(caller.toString()));
        }
        ViolationError error = new ViolationError(text.toString(), violations.get(0).cause());
        error.setStackTrace(violations.get(0).stack().toArray(new StackTraceElement[0]));
        throw error;
    }

    static boolean isSuspended() {
        return SUSPENDED.get() > 0 || ThreadState.suspended().get() > 0;
    }

    static void publish(Report report, Tally.Count count) {
        keep(report, count);
        for (Consumer<? super Violation> handler : HANDLERS) {
            handler.accept(report);
        }
    }

    /** Whether the program could get hold of a repeat of this violation. */
    static boolean wantsAnother(Report report) {
        synchronized (PENDING) {
            return !HANDLERS.isEmpty() || PENDING.size() < MOST_PENDING && !PENDING.containsKey(report.key());
        }
    }

    /** Keeps a violation until it is taken. */
    static void keep(Report report, Tally.Count count) {
        String key = report.key();
        synchronized (PENDING) {
            UNTAKEN.merge(count, 1L, Long::sum);
            if (PENDING.size() < MOST_PENDING) {
                PENDING.putIfAbsent(key, report);
            }
        }
    }

    private static ThreadCheck.Scope raise(AtomicInteger level) {
        level.incrementAndGet();
        return once(level::decrementAndGet);
    }

    private static ThreadCheck.Scope once(Runnable undo) {
        AtomicBoolean closed = new AtomicBoolean();
        return () -> {
            if (!closed.getAndSet(true)) {
                undo.run();
            }
        };
    }
}
