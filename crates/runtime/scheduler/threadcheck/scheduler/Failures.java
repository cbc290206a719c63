package threadcheck.scheduler;

import java.io.InvalidClassException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What goes wrong in one schedule, and the hooks that tell of it. None of it is a finding until a new JVM repeats it.
 */
public final class Failures {
    /** Added to {@link Actor#unscheduled} while the scheduler asks the program for a message. */
    static final int DESCRIBING = 1000;
    private static final int MOST_FRAMES = 8;
    private static final int MOST_FAILURES = 100;

    /** Takes each {@code threadcheck.Violation}, and calls {@link #breaksContract}. */
    public static Consumer<Object> onViolation;

    /** One failure. Only a replay fills in its words. */
    static final class Failure {
        final String kind;
        /** Fewer switches between threads read better than fewer steps. */
        final long cost;
        final Map<String, Object> words = new LinkedHashMap<>();
        /** The exception, if a future has caught it and nobody has asked for it. */
        Throwable swallowed;

        Failure(String kind, long cost) {
            this.kind = kind;
            this.cost = cost;
        }
    }

    /** By their keys. */
    final Map<String, Failure> all = new LinkedHashMap<>();
    /** The number of the step in which an exception first ended a thread. */
    int firstStep = Integer.MAX_VALUE;
    /** Whether the schedule has met something in real time, beside which the virtual clock runs too fast. */
    boolean mayBeOurs;
    /** A thread has died of an exception or called {@code exit}, so others may well be left waiting. */
    boolean mayHang;

    private final Execution run;
    /** The exceptions that were made right after a timeout had expired early. */
    private final Map<Throwable, Timeout> afterTimeout = new IdentityHashMap<>(2);
    /** Those of them that have ended a task, and that nobody has asked its future for. */
    private final Map<Throwable, Timeout> unseen = new IdentityHashMap<>(2);
    boolean hasWatchdogFired;

    Failures(Execution run) {
        this.run = run;
    }

    /** When a constructor of {@code Throwable} returns. */
    public static void made(Object thrown) {
        Actor me = Actor.current();
        if (me != null && me.expired != null && !me.run.isOver) {
            me.unscheduled++;
            me.run.failures.afterTimeout.put((Throwable) thrown, me.expired);
            if (thrown instanceof AssertionError) {
                me.run.failures.fireWatchdog(me.expired);
            }
            me.unscheduled--;
        }
    }

    private void fireWatchdog(Timeout timeout) {
        hasWatchdogFired = true;
        run.assume(Assumption.WATCHDOGS);
        if (timeout.context != null) {
            run.learn(Facts.WATCHDOG, timeout.context);
        }
    }

    /** In place of the JVM's call of a thread's handler. In a test, a handler of its own may expect the exception. */
    public static void uncaught(Object handler, Object thread, Object thrown, int number) {
        Actor me = Actor.current();
        boolean isDefault =
                handler.getClass() == ThreadGroup.class && Thread.getDefaultUncaughtExceptionHandler() == null;
        if (me != null && (isDefault || !me.run.options.isTest || thrown instanceof AssertionError)) {
            fails((Throwable) thrown);
        }
        if (me == null || !me.run.isOver && !isDefault) {
            ((Thread.UncaughtExceptionHandler) handler).uncaughtException((Thread) thread, (Throwable) thrown);
        }
    }

    /** The current thread or test has failed. */
    public static void fails(Throwable thrown) {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.run.failures.exception(me, thrown);
        }
    }

    /** On entry to a method by which a future keeps the exception of its task. */
    public static void endsTask(Object thrown) {
        Actor me = Actor.current();
        if (me != null && me.expired != null) {
            me.unscheduled++;
            Failures failures = me.run.failures;
            if (failures.afterTimeout.containsKey(thrown)) {
                failures.unseen.put((Throwable) thrown, me.expired);
            }
            me.unscheduled--;
        }
        swallows(thrown);
    }

    /** At the end of a schedule. A timeout that has only ended a task is a watchdog, as one that ends a thread is. */
    void blameUnseenTimeouts() {
        if (!all.isEmpty()) {
            for (Timeout timeout : unseen.values()) {
                fireWatchdog(timeout);
            }
        }
    }

    /** On entry to a method by which a future keeps an exception. */
    public static void swallows(Object thrown) {
        Actor me = Actor.current();
        Failure failure = me != null && thrown instanceof AssertionError
                ? me.run.failures.exception(me, (Throwable) thrown) : null;
        if (failure != null && me.run.options.isTest) {
            failure.swallowed = (Throwable) thrown;
        }
    }

    /** When a constructor of an exception returns that hands a future's exception to a test, which may expect it. */
    public static void handsOver(Object cause) {
        Actor me = Actor.current();
        if (me != null && cause != null) {
            me.unscheduled++;
            me.run.failures.unseen.remove(cause);
            for (Iterator<Failure> failures = me.run.failures.all.values().iterator(); failures.hasNext(); ) {
                if (failures.next().swallowed == cause) {
                    failures.remove();
                }
            }
            me.unscheduled--;
        }
    }

    private Failure exception(Actor me, Throwable thrown) {
        if (run.isOver) {
            return null;
        }
        mayHang = true;
        firstStep = Math.min(firstStep, run.stepCount);
        me.unscheduled += DESCRIBING;
        try {
            List<Throwable> chain = new ArrayList<>();
            for (Throwable next = thrown; next != null && chain.size() < MOST_FRAMES; next = next.getCause()) {
                chain.add(next);
                if (afterTimeout.containsKey(next)) {
                    fireWatchdog(afterTimeout.get(next));
                }
            }
            Throwable root = chain.get(chain.size() - 1);
            StackTraceElement[] stack = root.getStackTrace();
            if (isOurs(chain, stack)) {
                run.unknown.add("the program cannot run under the scheduler: " + root
                        + Stacks.at(Stacks.innermost(stack)));
                mayBeOurs = true;
                return null;
            }
            Failure failure = add("exception", root.getClass().getName() + Stacks.at(Stacks.innermost(stack)));
            if (failure != null && run.options.explains) {
                List<String> text = new ArrayList<>();
                for (Throwable next : chain) {
                    text.add((next == thrown ? "" : "caused by ") + next);
                }
                new Story(run, null).fill(failure, thrown.getClass().getName(), text, stack);
                failure.words.put("thread", me.thread.getName());
            }
            return failure;
        } finally {
            me.unscheduled -= DESCRIBING;
        }
    }

    /**
     * A class that is missing or refused, and memory that runs out, say nothing about the program's threads.
     * Rewriting changes a class's default {@code serialVersionUID}.
     */
    private static boolean isOurs(List<Throwable> chain, StackTraceElement[] stack) {
        Throwable root = chain.get(chain.size() - 1);
        boolean isFromInitialiser = root instanceof ExceptionInInitializerError
                || String.valueOf(root.getMessage()).startsWith("Could not initialize class");
        boolean isMissing = root instanceof ClassNotFoundException && chain.size() > 1
                && chain.get(chain.size() - 2) instanceof NoClassDefFoundError;
        boolean isInHook = stack.length > 0 && stack[0].getClassName().startsWith("threadcheck.")
                && !(root instanceof InterruptedException || root instanceof NullPointerException && stack.length > 1
                        && !Stacks.isOurs(stack[Math.min(2, stack.length - 1)]) || root instanceof StackOverflowError);
        return root instanceof LinkageError && !isFromInitialiser || isMissing || root instanceof OutOfMemoryError
                || root instanceof InvalidClassException
                || isInHook && stack[0].getClassName().startsWith("threadcheck.scheduler.");
    }

    /** On entry to the runtime's method that publishes a violation. */
    public static void violates(Object violation) {
        Actor me = Actor.ofThisThread();
        if (me != null) {
            me.unscheduled += DESCRIBING;
            try {
                onViolation.accept(violation);
            } finally {
                me.unscheduled -= DESCRIBING;
            }
        }
    }

    /** See {@link #onViolation}. */
    public static void breaksContract(String contract, List<String> text, StackTraceElement[] stack) {
        Execution run = Execution.current;
        Failure failure = run.failures.add("contract", contract + Stacks.outsideJdk(stack, 2));
        if (failure != null && run.options.explains) {
            new Story(run, null).fill(failure, contract, text, stack);
        }
    }

    /** On entry to {@code Runtime.exit} or {@code halt}. The other threads go on, as the JVM may be slow to stop. */
    public static void exits(int status) {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        Execution run = me.run;
        Step step = new Step(null, "exits") {
            @Override
            boolean isMet() {
                return false;
            }
        };
        me.unscheduled++;
        step.actor = me;
        step.stack = new Throwable();
        String place = Stacks.at(Stacks.innermost(step.stack.getStackTrace()));
        Failure failure = status == 0 ? null : run.failures.add("exit", place);
        if (failure != null && run.options.explains) {
            Story story = new Story(run, null);
            story.fill(failure, String.valueOf(status), Collections.<String>emptyList(), new StackTraceElement[0]);
            failure.words.put("steps", Collections.singletonList(story.line(step)));
        }
        run.failures.mayHang = true;
        run.hasExited = true;
        me.unscheduled--;
        me.take(step);
    }

    void race(Races.Use earlier, Races.Use later, Location location) {
        if (!run.options.races) {
            run.assume(Assumption.RACES);
            return;
        }
        later.actor.unscheduled++;
        // One report for each field of the program's, and for elements and the JDK's objects one for each pair of
        // places.
        Site field = earlier.isOwn() ? earlier.site : later.site;
        String[] places = {earlier.shown().place, later.shown().place};
        Arrays.sort(places);
        boolean isField = field.role != Role.JDK && !location.owner.getClass().isArray();
        Failure failure = add("race", isField ? field.declaring + "." + field.member : places[0] + " " + places[1]);
        if (failure != null && run.options.explains) {
            new Story(run, location).fillRace(failure, earlier, later);
        }
        later.actor.unscheduled--;
    }

    /** Null if the schedule has had this one, or is over. */
    Failure add(String kind, String key) {
        String whole = kind + " " + key;
        Failure known = all.get(whole);
        if (known != null) {
            known.swallowed = null;
        }
        if (run.isOver || known != null || all.size() == MOST_FAILURES) {
            return null;
        }
        Failure failure = new Failure(kind, run.stepCount + 4L * run.turns.count());
        all.put(whole, failure);
        return failure;
    }

    /** When the schedule is over, it drops what the program is not to blame for. */
    void settle() {
        boolean isVoid = run.learned.contains(Facts.RELOADS);
        for (Iterator<Failure> failures = all.values().iterator(); failures.hasNext(); ) {
            String kind = failures.next().kind;
            // An order that was not yet known may come before a race.
            boolean isDoubtful = kind.equals("race")
                    ? !run.learned.isEmpty() : hasWatchdogFired || mayBeOurs && !kind.equals("contract");
            if (isVoid || isDoubtful) {
                failures.remove();
            }
        }
    }
}
