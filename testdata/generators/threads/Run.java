import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The state of one execution. Only one thread at a time takes part, since the others wait for it, so the fields need no
 * lock and a run can be repeated.
 */
final class Run {
    /** Ends a run that cannot go on. Probes in the handlers that it passes record nothing. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    /** Reports a fault of this tool. */
    static final class OracleFault extends AssertionError {
        private static final long serialVersionUID = 1;

        OracleFault(String message) {
            super(message);
            fault = this;
        }
    }

    /** Code that runs later. It continues the path that handed it off, and its handle is its thread or future. */
    record Task(Runnable code, boolean onEventThread, boolean hasFailed, Object handle) {}

    static volatile Run current;
    /** The last fault, which is kept here because a future in the program could swallow it. */
    static volatile OracleFault fault;

    final Choices choices;
    final Observations observations;
    /** The pieces of the run's description. */
    final List<Object> story = new ArrayList<>();
    final Deque<Task> pending = new ArrayDeque<>();
    final List<Task> stored = new ArrayList<>();
    /** The monitors and the explicit locks that some thread has taken. */
    final List<Object> monitors = new ArrayList<>();
    final List<Object> locks = new ArrayList<>();
    /** The monitors that are held by threads which wait for the running one. */
    List<Object> blockedMonitors = List.of();
    boolean eventThreadWaits;
    /** The thread that runs the constructor or the class initialiser, if one runs. */
    Thread builder;
    /** The object under construction, which is null during the class initialiser. */
    Object constructed;
    /** Whether a rule was broken earlier on the present path. */
    boolean pathHasFailed;
    boolean anySiteFailed;
    boolean isStopped;
    boolean isDeadlocked;
    boolean isObstructed;

    Run(Choices choices, Observations observations) {
        this.choices = choices;
        this.observations = observations;
    }

    /** Decides whether something happens that another thread can cause at this point. */
    boolean happens(String event) {
        boolean happens = !isStopped && choices.flip(event);
        if (happens) {
            tell(", ", event);
        }
        return happens;
    }

    void tell(Object... pieces) {
        for (Object piece : pieces) {
            story.add(piece);
        }
    }

    void record(int site, boolean holds) {
        if (isStopped) {
            return;
        }
        observations.reached.add(site);
        if (holds) {
            return;
        }
        observations.failed.add(site);
        if (!pathHasFailed && !observations.failedFirst.containsKey(site)) {
            StringBuilder description = new StringBuilder();
            story.forEach(description::append);
            observations.failedFirst.put(site, description.toString());
        }
        pathHasFailed = true;
        anySiteFailed = true;
    }

    Stop stop() {
        isStopped = true;
        return new Stop();
    }

    Stop deadlock() {
        isDeadlocked |= !isStopped;
        return stop();
    }
}
