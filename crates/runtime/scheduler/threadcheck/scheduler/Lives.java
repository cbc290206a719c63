package threadcheck.scheduler;

import threadcheck.vm.Memory;

/** The hooks for a thread's start and end, and for those who wait for them or ask about them. */
public final class Lives {
    /** The main thread has the number 1, as in a plain run. */
    private static final long FIRST_OTHER_ID = 1000;

    /** Shut from a thread's start to its end. */
    private static final class Life implements Location.Gate {
        boolean isAlive;

        @Override
        public boolean isShut() {
            return isAlive;
        }
    }

    private Lives() {}

    private static Location life(Actor me, Object thread) {
        Location location = me.location(thread, Location.LIFE);
        if (location.gate == null) {
            Life life = new Life();
            life.isAlive = thread == me.run.actors.get(0).thread;
            location.gate = life;
        }
        return location;
    }

    private static Location lifeOf(Actor me, Object thread) {
        me.unscheduled++;
        try {
            return life(me, thread);
        } finally {
            me.unscheduled--;
        }
    }

    /** The JDK runs its own housekeeping on these. */
    private static boolean isForeign(Object thread) {
        return thread.getClass().getName().endsWith(".misc.InnocuousThread");
    }

    /** When a constructor of {@code Thread} returns. */
    public static void made(Object thread) {
        Actor me = Actor.current();
        if (me != null) {
            Identities.of(me, thread);
            me.unscheduled++;
            if (!me.run.threadIds.containsKey(thread)) {
                me.run.threadIds.put((Thread) thread, FIRST_OTHER_ID + me.run.threadIds.size());
            }
            me.unscheduled--;
        }
    }

    /** When {@code getId} returns. The real ones grow from schedule to schedule. */
    public static long id(long result, Object thread) {
        Actor me = Actor.current();
        if (me == null) {
            return result;
        }
        me.unscheduled++;
        Long id = me.run.threadIds.get(thread);
        me.unscheduled--;
        return id == null ? result : id;
    }

    /** On entry to {@code Thread.start}, which locks the thread. */
    public static void starts(Object thread, int number) {
        Actor me = Actor.current();
        if (me == null || isForeign(thread)) {
            return;
        } else if (me.run.isOver) {
            throw Over.next(me);
        }
        Initialisers.meetsOtherThreads(me);
        me.run.isWatching = true;
        me.run.heldAlone.publish(me);
        me.spins.effect();
        Monitors.Monitor monitor = Monitors.of(me, thread);
        Step step = new Step(Sites.get(number), "starts").on(lifeOf(me, thread), true);
        step.on(me.location(thread, Location.INTERRUPT), false).on(me.location(thread, Location.PERMIT), false);
        me.mustStep = true;
        me.take(monitor.holder == me ? step : step.behind(monitor.location, false));
    }

    /** Before the call that really starts it. */
    public static void willRun(Object thread) {
        Actor me = Actor.ofThisThread();
        if (me == null || isForeign(thread)) {
            return;
        } else if (me.unscheduled > 0) {
            String name = ((Thread) thread).getName();
            if (!name.startsWith("process reaper") && !name.startsWith("threadcheck")) {
                me.run.doubt("a class loader, a logger or the like starts a thread, which is not scheduled", me);
            }
            return;
        } else if (me.run.isOver) {
            throw Over.next(me);
        } else if (me.run.actors.size() == Execution.MOST_THREADS) {
            me.run.giveUp("the program starts more than " + Execution.MOST_THREADS + " threads", me);
        }
        me.unscheduled++;
        Actor child = me.run.add((Thread) thread);
        child.happened = Clocks.with(me.happened, me.number, me.epoch++);
        child.startedBy = me.last;
        child.time = me.time;
        child.caller = me.caller;
        child.isInterrupted = child.thread.isInterrupted();
        Location life = life(me, thread);
        ((Life) life.gate).isAlive = true;
        me.spins.change(life);
        me.unscheduled--;
    }

    /** On entry to the {@code run} of a thread, which may or may not be the current one. */
    public static void begins() {
        Execution run = Execution.current;
        Actor me = run == null || Actor.ofThisThread() != null ? null : run.actorOf(Thread.currentThread());
        if (me == null || me.hasBegun) {
            return;
        }
        me.awaitTurn();
        me.hasBegun = true;
        Chance.seedThread(me);
        if (run.isOver) {
            throw Over.next(me);
        }
    }

    /** When {@code Thread.exit} returns. The JVM then locks the thread, and notifies those who wait on it. */
    public static void ends() {
        Actor me = Actor.ofThisThread();
        if (me == null) {
            return;
        }
        me.quiet = 0;
        me.unscheduled = 0;
        Monitors.Monitor monitor = Monitors.of(me, me.thread);
        Location life = lifeOf(me, me.thread);
        try {
            me.take(new Monitors.Entry(null, "ends", monitor, true).on(life, true));
        } catch (Over over) {
            // It is ending anyway.
        }
        me.unscheduled++;
        for (Monitors.Wake waiter : monitor.waiters) {
            waiter.isNotified = true;
        }
        ((Life) life.gate).isAlive = false;
        me.spins.change(life);
        me.release(life);
        me.release(monitor.location);
        monitor.location.changedBy = me.last;
        me.run.leave(me);
    }

    /** In place of {@code Thread.join}. One that holds the thread's monitor runs the real one, which lets go of it. */
    public static void joins(Object object, long millis, int number) throws InterruptedException {
        Thread thread = (Thread) object;
        Actor me = Actor.current();
        if (me == null || thread == null || millis < 0 || Thread.holdsLock(thread) || isRunningElsewhere(me, thread)) {
            thread.join(millis);
            return;
        }
        Location life = lifeOf(me, thread);
        Step step = new Step(Sites.get(number), "joins").behind(life, false).interruptible(me);
        if (millis > 0) {
            step.timeout = Timeout.of(me, Time.nanosOf(millis, 0), Timeout.Kind.TOLD);
        }
        me.take(step);
        if (isAlive(me, life)) {
            me.spins.effect();
            Interrupts.check(me, null);
        }
    }

    private static boolean isRunningElsewhere(Actor me, Thread thread) {
        me.unscheduled++;
        boolean isAlive = me.run.actorOf(thread) == null && thread.isAlive();
        me.unscheduled--;
        if (isAlive) {
            Outside.waitsForIt();
        }
        return isAlive;
    }

    /** After a step that has looked. */
    private static boolean isAlive(Actor me, Location life) {
        me.spins.note(life, false);
        if (life.gate.isShut()) {
            return true;
        }
        me.acquire(life);
        me.unscheduled++;
        Execution run = me.run;
        boolean isAlone = run.live.size() == 1;
        for (int at = 0; at < run.actors.size() && isAlone; at++) {
            Actor other = run.actors.get(at);
            // Its end has released twice.
            isAlone = other == me || Clocks.get(me.happened, at) >= other.epoch - 2;
        }
        run.isWatching &= !isAlone;
        me.unscheduled--;
        return false;
    }

    /** After a call of {@code Thread.isAlive}. */
    public static boolean isAlive(boolean result, Object thread, int number) {
        Actor me = Actor.current();
        if (me == null || thread == me.thread) {
            return result;
        }
        Location life = lifeOf(me, thread);
        me.take(new Step(Sites.get(number), "asks after").on(life, false));
        return isAlive(me, life) || result && me.run.actorOf((Thread) thread) == null;
    }

    /** When {@code Thread.isTerminated} returns. */
    public static boolean isTerminated(boolean result, Object thread, int number) {
        Actor me = Actor.current();
        boolean isOurs = me != null && me.run.actorOf((Thread) thread) != null;
        return isOurs ? !isAlive(true, thread, number) : result;
    }

    /** What all steps read, and what a question about a thread's state writes. */
    static Location states(Actor me) {
        return me.location(Thread.State.class, Location.STATE);
    }

    /** Wakes the threads that spin on another's state. */
    static void noteStep(Step step) {
        Location states = states(step.actor);
        if (states.lastWrite == null || states.lastWrite.step.actor != step.actor) {
            step.actor.spins.change(states);
        }
    }

    /** When {@code Thread.getState} returns. */
    public static Thread.State state(Thread.State result, Object thread, int number) {
        Actor me = Actor.current();
        if (me == null || thread == me.thread) {
            return result;
        }
        Location life = lifeOf(me, thread);
        Step step = new Step(Sites.get(number), "asks after").on(life, false);
        me.take(me.run.facts.seesWaiting ? step.on(states(me), true) : step);
        Actor target = me.run.actorOf((Thread) thread);
        if (target == null) {
            return result;
        } else if (!isAlive(me, life)) {
            return Thread.State.TERMINATED;
        }
        me.run.learn(Facts.SEES_WAITING, "");
        me.spins.note(states(me), false);
        return target.pending == null || target.pending.isReady() ? Thread.State.RUNNABLE : target.pending.state();
    }

    /** On entry to a method that lists or counts threads, among which must be none that has ended. */
    public static void lists() {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        me.unscheduled++;
        for (Actor actor : me.run.actors) {
            while (actor.hasEnded && actor.thread.isAlive()) {
                Memory.park(false, 100_000);
            }
        }
        me.unscheduled--;
        if (me.run.isWatching && me.isCalledByProgram()) {
            me.run.doubt("the program lists or counts threads, which is not scheduled", me);
        }
    }
}
