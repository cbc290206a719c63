package threadcheck.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Counts the violations of one site and caller on each thread, and logs them. */
final class Tally {
    /** Past this many, the lines of one calling method are counted together. */
    private static final int MOST_CALLING_LINES = 10_000;
    private static final int MOST_THREADS = 100;
    private static final String OTHER_THREADS = "(other threads)";

    private static final Map<String, Tally> ALL = new ConcurrentHashMap<>();
    private static final AtomicBoolean HOOKED = new AtomicBoolean();
    private static volatile boolean exiting;

    /** The method and the rule, such as {@code app.Panel.refresh() broke @OnlyEventThread}. */
    private final String fault;
    private final String described;
    private final Map<String, Count> byThread = new LinkedHashMap<>();

    /** The violations on the threads of one name. */
    final class Count {
        private final String thread;
        private long all;
        private long logged;

        private Count(String thread) {
            this.thread = thread;
        }

        /** Logs that the program has taken this many through the Java API. */
        void take(long taken) {
            Settings.LOG.taken(described, thread, taken);
        }

        private void flush(Report evidence) {
            if (all > logged) {
                Settings.LOG.violation(described, thread, all - logged, evidence);
                logged = all;
            }
        }
    }

    private Tally(Report first) {
        fault = first.fault();
        described = Settings.LOG.describe(first);
    }

    /** Counts a violation, and tells the {@link Observers} of it. */
    static Tally count(Report report) {
        Tally tally = ALL.get(report.key());
        boolean isNew = false;
        if (tally == null) {
            Tally fresh = new Tally(report);
            tally = ALL.putIfAbsent(ALL.size() < MOST_CALLING_LINES ? report.key() : report.methodKey(), fresh);
            isNew = tally == null;
            tally = isNew ? fresh : tally;
        }
        Count count = tally.add(report.threadName(), isNew ? report : null);
        if (isNew) {
            Console.announce(report);
        }
        if ((!isNew || ALL.size() > 1) && !HOOKED.getAndSet(true)) {
            Shutdown.add("threadcheck-summary", Tally::sumUp);
        }
        Observers.publish(report, count);
        return tally;
    }

    /** Counts a repeat of {@code earlier} on the current thread, or returns false if it needs a report of its own. */
    boolean countAgain(Report earlier) {
        if (Observers.wantsAnother(earlier)) {
            return false;
        }
        Observers.keep(earlier, add(Thread.currentThread().getName(), null));
        return true;
    }

    /**
     * Logs at each power of two, so the log stays small and a killed JVM loses under half the count. Only the
     * first violation has {@code evidence}.
     */
    private synchronized Count add(String threadName, Report evidence) {
        String thread = Threads.withoutCoroutine(threadName);
        boolean isNamed = byThread.size() < MOST_THREADS || byThread.containsKey(thread);
        Count count = byThread.computeIfAbsent(isNamed ? thread : OTHER_THREADS, Count::new);
        count.all++;
        if (evidence != null || exiting || Long.bitCount(count.all) == 1) {
            if (evidence == null) {
                // A repeat may have come by a shortcut. An overflow must not cut the record short.
                Headroom.require();
            }
            count.flush(evidence);
        }
        return count;
    }

    private synchronized void flushInto(Map<String, Long> totals) {
        for (Count count : byThread.values()) {
            count.flush(null);
            totals.merge(count.thread, count.all, Long::sum);
        }
    }

    private static void sumUp() {
        exiting = true;
        ThreadState.flags()[ThreadState.BUSY] = true;
        Map<String, Map<String, Long>> byFault = new LinkedHashMap<>();
        List<Tally> tallies = new ArrayList<>(ALL.values());
        for (Tally tally : tallies) {
            tally.flushInto(byFault.computeIfAbsent(tally.fault, absent -> new LinkedHashMap<>()));
        }
        Console.sumUp(byFault);
    }
}
