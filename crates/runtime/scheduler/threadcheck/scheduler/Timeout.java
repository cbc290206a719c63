package threadcheck.scheduler;

import java.util.List;

/**
 * The time limit of one wait. It expires when no thread can run and no other is due sooner. It may also expire early,
 * as the other threads could be slow, unless it is a watchdog or a library's long one.
 */
final class Timeout {
    enum Kind {
        SLEEP,
        /** The waiter is not told whether its time was up, as in {@code Object.wait}. */
        SILENT,
        TOLD,
    }

    /** Without this limit, a periodic timer or a polling loop would have endless schedules. */
    private static final int MOST_EARLY_EXPIRIES = 3;
    /** People write {@code Integer.MAX_VALUE} or more milliseconds for a sleep that is not to end. */
    private static final long ENDLESS_SLEEP = Integer.MAX_VALUE * 1_000_000L;
    /** About 70 years. */
    private static final long ENDLESS = Long.MAX_VALUE / 4;
    private static final int FRAMES_IN_CONTEXT = 3;

    final long deadline;
    boolean mayBeEarly;
    /** The calls that it was reached through, or null for a reading of the clock. */
    String context;
    private boolean isLongSleep;
    /** Whether a failure that follows at once shows that it only guards against a hang. */
    private boolean mayBeWatchdog;

    private Timeout(long deadline) {
        this.deadline = deadline;
    }

    /** Null if the wait is endless. */
    static Timeout of(Actor me, long nanos, Kind kind) {
        if (nanos >= (kind == Kind.SLEEP ? ENDLESS_SLEEP : ENDLESS) || me.time >= ENDLESS) {
            return null;
        }
        Timeout timeout = new Timeout(me.time + nanos);
        if (me.run.isWatching) {
            me.unscheduled++;
            timeout.classify(me, nanos >= me.run.options.longTimeoutNanos && nanos > 0, kind);
            me.unscheduled--;
        }
        return timeout;
    }

    private void classify(Actor me, boolean isLong, Kind kind) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        for (StackTraceElement frame : Stacks.inJdk(stack)) {
            // It only waits again.
            if (frame.getMethodName().equals("close") && frame.getClassName().endsWith("ExecutorService")) {
                return;
            }
        }
        List<StackTraceElement> frames = Stacks.outsideJdk(stack, FRAMES_IN_CONTEXT);
        Role role = frames.isEmpty() ? Role.JDK : Sites.roleOf(frames.get(0).getClassName());
        StringBuilder text = new StringBuilder(frames.isEmpty() ? "the JDK " + kind : "");
        for (StackTraceElement frame : frames) {
            if (frame == frames.get(0) || Sites.roleOf(frame.getClassName()) != Role.FRAMEWORK) {
                text.append(frame.getClassName()).append('.').append(frame.getMethodName());
                text.append(':').append(frame.getLineNumber()).append(' ');
            }
        }
        context = text.toString().trim();
        Execution run = me.run;
        int expiries = expiries(me);
        isLongSleep = isLong && kind == Kind.SLEEP;
        mayBeWatchdog = role != Role.OWN || expiries > 0 || kind == Kind.TOLD || kind == Kind.SILENT && isLong;
        if (role == Role.FRAMEWORK || run.facts.has(Facts.WATCHDOG, context)) {
            run.assume(Assumption.WATCHDOGS);
        } else if (isLong && role != Role.OWN) {
            run.assume(Assumption.TIMEOUTS);
        } else if (expiries >= MOST_EARLY_EXPIRIES) {
            run.assume(Assumption.EXPIRIES);
        } else {
            mayBeEarly = true;
        }
    }

    private int expiries(Actor actor) {
        Integer count = actor.run.expiries.get(actor.number + context);
        return count == null ? 0 : count;
    }

    /** {@code isEarly} says that another thread could run, or that another timeout is due sooner. */
    void expire(Actor actor, boolean isEarly) {
        Execution run = actor.run;
        actor.time = Math.max(actor.time, deadline);
        actor.callsAtExpiry = actor.calls;
        if (context != null) {
            run.expiries.put(actor.number + context, expiries(actor) + 1);
        }
        // An early expiry stands for a slow thread, whose own timeouts then come late.
        boolean waitsForSlowThread = false;
        for (int at = 0; at < run.live.size() && run.hadEarlyExpiry; at++) {
            waitsForSlowThread |= run.live.get(at) != actor && run.live.get(at).pending.timeout != null;
        }
        run.hadEarlyExpiry |= isEarly;
        if (mayBeWatchdog && (isEarly || waitsForSlowThread)) {
            actor.expired = this;
        }
    }

    /** A long sleep that is interrupted only waits for that. */
    void noteInterrupt(Actor me) {
        if (isLongSleep) {
            me.run.learn(Facts.WATCHDOG, context);
        }
    }

    /** A check of how much time has passed is a watchdog too. */
    static void noteClock(Actor me) {
        if (me.run.hadEarlyExpiry && me.expired == null) {
            me.expired = new Timeout(0);
            me.callsAtExpiry = me.calls;
        }
    }

    /** A thread whose timeout has expired writes something. If own code does so, the timeout has had an effect. */
    static void noteWrite(Actor me, Site site) {
        boolean isOwnCall = me.isCalledByOwnCode() && me.calls != me.callsAtExpiry && !cleansUp(me.caller.member);
        if (site.role == Role.OWN || site.role == Role.JDK && isOwnCall) {
            me.expired = null;
        }
    }

    private static boolean cleansUp(String method) {
        return method.startsWith("shutdown") || method.equals("cancel") || method.equals("interrupt")
                || method.equals("unlock") || method.equals("<init>");
    }

    /** Adds the threads whose timeouts can expire now. Returns {@code ready}, or else the one that is due first. */
    static Actor addEnabled(Execution run, List<Actor> enabled, Actor ready) {
        boolean hasEnded = run.hasProgramEnded();
        Actor due = null;
        for (int at = 0; at < run.live.size(); at++) {
            Step step = run.live.get(at).pending;
            if (canExpire(step, hasEnded) && (due == null || step.timeout.deadline < due.pending.timeout.deadline)) {
                due = step.actor;
            }
        }
        for (int at = 0; at < run.live.size(); at++) {
            Step step = run.live.get(at).pending;
            if (canExpire(step, hasEnded)
                    && (step.timeout.mayBeEarly
                            || ready == null && step.timeout.deadline == due.pending.timeout.deadline)) {
                enabled.add(step.actor);
            }
        }
        return ready != null ? ready : due;
    }

    private static boolean canExpire(Step step, boolean hasProgramEnded) {
        return step.timeout != null && !step.isReady() && step.canBeEnded()
                && (step.timeout.mayBeEarly || !hasProgramEnded);
    }
}
