package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import threadcheck.vm.Memory;

/** One run of the program under one schedule. Whichever thread has the turn decides who is next. */
final class Execution {
    static final int MOST_THREADS = 4000;
    /** After so many steps in a row, a thread lets another run, so that an endless loop hides nothing. */
    static final int FAIR_SHARE = 500;
    /** A program that has failed may never end. */
    private static final int STEPS_AFTER_FAILURE = 20_000;

    /** A new thread finds its actor through this. */
    static volatile Execution current;

    final Options options;
    final Facts facts;
    final Strategy strategy;
    /** Which of the fixed sets of random numbers and times of day it has. */
    final int variant;
    final Locations locations = new Locations();
    final Turns turns = new Turns();
    final Failures failures = new Failures(this);
    final Monitors.Alone heldAlone = new Monitors.Alone();
    final List<Actor> actors = new ArrayList<>();
    /** Those that have not ended, by their numbers. */
    final List<Actor> live = new ArrayList<>();
    /** The steps so far, if the strategy needs them. */
    final List<Step> steps = new ArrayList<>();
    final Map<Thread, Long> threadIds = new IdentityHashMap<>();
    /** How often each thread's timeout at each call has expired. */
    final Map<String, Integer> expiries = new HashMap<>();
    final StringBuilder output = new StringBuilder();

    /** What it adds to {@link #facts}. */
    final Set<String> learned = new LinkedHashSet<>();
    final Set<Assumption> assumed = EnumSet.noneOf(Assumption.class);
    /** Why it does not stand for all runs with this schedule. */
    final Set<String> unknown = new LinkedHashSet<>();
    boolean drawsOnChance;
    boolean hasExited;

    /** False while the only thread that is left follows all that the others did, and once the schedule is over. */
    boolean isWatching;
    volatile boolean isOver;
    /** Whether it was ended before the program had. */
    boolean isCut;
    /** Another thread sets this to end the schedule. */
    volatile boolean isLate;
    /** Whether a timeout has expired although the program had other work. */
    boolean hadEarlyExpiry;
    int stepCount;
    int streak;
    /** Grows while the program does anything. */
    int progress;

    private final Thread controller = Thread.currentThread();
    private final Map<Thread, Actor> byThread = new IdentityHashMap<>();
    private final List<Actor> enabled = new ArrayList<>();
    /** The threads that have been started, and have not yet run to their first step. */
    private final List<Actor> unborn = new ArrayList<>();
    private Actor latest;
    private volatile boolean isControllersTurn;

    Execution(Options options, Facts facts, Strategy strategy, int variant) {
        this.options = options;
        this.facts = facts;
        this.strategy = strategy;
        this.variant = variant;
    }

    Actor add(Thread thread) {
        Actor actor = new Actor(this, actors.size(), thread);
        synchronized (byThread) {
            byThread.put(thread, actor);
        }
        actors.add(actor);
        live.add(actor);
        if (actor.number == 0) {
            latest = actor;
        } else {
            unborn.add(actor);
        }
        return actor;
    }

    /** Null for a thread that is not the program's, or has not been started. A new thread asks before its turn. */
    Actor actorOf(Thread thread) {
        Silence.beginUnscheduled();
        try {
            synchronized (byThread) {
                return byThread.get(thread);
            }
        } finally {
            Silence.endUnscheduled();
        }
    }

    void learn(String kind, String about) {
        Silence.beginUnscheduled();
        if (!isOver && !facts.has(kind, about)) {
            learned.add(kind + about);
        }
        Silence.endUnscheduled();
    }

    void assume(Assumption assumption) {
        Silence.beginUnscheduled();
        assumed.add(assumption);
        Silence.endUnscheduled();
    }

    /** {@code me} is the current thread's, and the reason gains the place at which that is. */
    void doubt(String reason, Actor me) {
        me.unscheduled++;
        if (!isOver) {
            unknown.add(reason + Stacks.at(Stacks.innermost(new Throwable().getStackTrace())));
        }
        me.unscheduled--;
    }

    /** Ends the schedule before the program has ended, and unwinds the current thread. */
    void giveUp(String reason, Actor me) {
        if (reason != null) {
            doubt(reason, me);
        }
        isCut |= !isOver;
        me.unscheduled++;
        end();
        me.unscheduled--;
        throw Over.next(me);
    }

    private void end() {
        for (int at = 0; at < actors.size() && !isOver; at++) {
            actors.get(at).spins.endTrial();
        }
        failures.blameUnseenTimeouts();
        isOver = true;
        isWatching = false;
    }

    /** Returns when the step has been picked. */
    void schedule(Actor me, Step step) {
        if (!isOver) {
            if (actors.size() > 1) {
                Initialisers.meetsOtherThreads(me);
            }
            heldAlone.publish(me);
            if (options.explains && !me.spins.isOnTrial()) {
                step.stack = new Throwable();
                step.call = me.calls;
            }
            if (facts.seesWaiting) {
                step.on(Lives.states(me), false);
            }
            me.pending = step;
            Actor next = pick(me);
            if (next != me) {
                handTo(next);
                me.awaitTurn();
            }
        }
        // A thread that need not wait goes on, so that its `finally` blocks give back what they hold.
        if (isOver && !step.isReady()) {
            throw Over.next(me);
        }
    }

    /** The running thread has ended. */
    void leave(Actor me) {
        me.hasEnded = true;
        me.pending = null;
        live.remove(me);
        handTo(isOver ? null : pick(me));
    }

    private void handTo(Actor next) {
        if (next != null) {
            next.giveTurn();
        } else {
            Actor.running = null;
            isControllersTurn = true;
            Memory.unpark(controller);
        }
    }

    /** For the controller. Returns whether the turn has come back to it in time. */
    boolean awaitController(long nanos) {
        if (!isControllersTurn) {
            Memory.park(false, nanos);
        }
        boolean hasTurn = isControllersTurn;
        if (hasTurn) {
            isControllersTurn = false;
        }
        return hasTurn;
    }

    /** Null if the schedule ends here. */
    private Actor pick(Actor me) {
        progress++;
        if (!unborn.isEmpty()) {
            Actor child = unborn.remove(0);
            child.dependencies = Clocks.after(Clocks.ZERO, child.startedBy);
            return child;
        } else if (isLate || stepCount >= options.mostSteps || stepCount - failures.firstStep > STEPS_AFTER_FAILURE) {
            if (stepCount >= options.mostSteps) {
                doubt("a schedule is longer than " + stepCount + " steps (--max-steps)", me);
            } else if (!isLate) {
                unknown.add("a schedule that had failed was not run to its end");
            }
            isCut = true;
            end();
            return null;
        }
        Actor usual = findEnabled();
        if (usual == null) {
            Actor spinner = Spins.toTryAgain(this);
            if (spinner != null) {
                return spinner;
            }
            strategy.noteWaiting(this);
            Deadlocks.check(this);
            end();
            return null;
        }
        boolean isIdle = !usual.pending.isReady();
        Actor next = strategy.pick(this, enabled, usual);
        Step step = next.pending;
        step.hasExpired = !step.isReady();
        if (step.hasExpired) {
            step.timeout.expire(next, !isIdle || step.timeout.deadline > usual.pending.timeout.deadline);
        }
        turns.note(latest, next);
        streak = next == latest && !step.hasExpired ? streak + 1 : 0;
        next.hasYielded = false;
        latest = next;
        Dependencies.record(this, step);
        return next;
    }

    /** Fills {@link #enabled}, and returns the thread that a plain run would most likely go on with, or null. */
    private Actor findEnabled() {
        enabled.clear();
        Actor usual = null;
        int fewest = Integer.MAX_VALUE;
        boolean givesWay = streak >= FAIR_SHARE || latest.hasYielded;
        boolean hasTimeouts = false;
        for (int at = 0; at < live.size(); at++) {
            Actor actor = live.get(at);
            actor.pending.refresh();
            if (actor.pending.isReady()) {
                enabled.add(actor);
                int distance = Math.floorMod(actor.number - latest.number - (givesWay ? 1 : 0), actors.size());
                if (distance < fewest) {
                    fewest = distance;
                    usual = actor;
                }
            } else {
                hasTimeouts |= actor.pending.timeout != null;
            }
        }
        return hasTimeouts ? Timeout.addEnabled(this, enabled, usual) : usual;
    }

    /** Whether a JVM or a test runner would have stopped by now, whatever the threads that are left wait for. */
    boolean hasProgramEnded() {
        boolean hasEnded = actors.get(0).hasEnded;
        for (int at = 0; at < live.size() && !options.isTest; at++) {
            hasEnded &= live.get(at).thread.isDaemon();
        }
        return hasEnded || hasExited;
    }
}
