package threadcheck.scheduler;

import threadcheck.vm.Memory;

/** One of the program's threads, in one schedule. */
final class Actor {
    /** The one whose turn it is. A thread only ever compares it with itself, so a stale value does no harm. */
    static Actor running;

    final Execution run;
    final int number;
    final Thread thread;
    final Spins spins = new Spins(this);
    /** While this is positive, every hook does nothing: the thread waits for real, and reads the real clock. */
    int unscheduled;
    /** While this is positive, it takes a step only if it has to wait. */
    int quiet;
    /** Whether its next step is taken although it is quiet. */
    boolean mustStep;
    boolean hasBegun;
    boolean hasEnded;
    boolean isInterrupted;
    boolean hasPermit;
    /** The object in whose real {@code wait} it awaits its turn, or null. */
    Object waitsOn;
    private volatile boolean hasTurn;

    /** The step that it is about to take, and the one that it is in. */
    Step pending;
    Step last;
    /** The step that started it, or null for the main thread. */
    Step startedBy;
    int steps;
    /** The steps of other threads that its next one depends on. */
    int[] dependencies = Clocks.ZERO;
    /** What happens before its next action (JLS 17.4.5), and its own entry in such clocks. */
    int[] happened = Clocks.ZERO;
    int epoch = 1;
    /** The time that it has reached, in nanoseconds. */
    long time;
    /** Its latest timeout, until it does anything of note. */
    Timeout expired;
    int callsAtExpiry;

    /** The program's latest call, or null if a test framework has run since. */
    Site caller;
    /** With {@link #stepsInCall} this names a point in the thread, which a cold cache of the JDK's does not move. */
    int calls;
    int stepsInCall;
    int hashesInCall;
    /** The locks and other synchronisers whose methods it is in. */
    Sections.Section section;
    /** Null unless it is inside a pool. */
    Chores.Chore chore;
    /** Null unless it is in a static initialiser that runs only once for all schedules. */
    Initialisers.Nest nest;
    /** Its count of effects when it last read the clock, and how often it has done so without another. */
    long effectsAtClock = -1;
    int looksAtClock;

    /** The state that strategies keep. */
    boolean isAsleep;
    long priority;
    boolean hasYielded;

    Actor(Execution run, int number, Thread thread) {
        this.run = run;
        this.number = number;
        this.thread = thread;
    }

    /** The current thread's, even while it is unscheduled. */
    static Actor ofThisThread() {
        Actor actor = running;
        return actor != null && actor.thread == Thread.currentThread() && actor.hasBegun ? actor : null;
    }

    /** Null if hooks are to do nothing. */
    static Actor current() {
        Actor actor = ofThisThread();
        return actor != null && actor.unscheduled == 0 ? actor : null;
    }

    /** Null also if no other thread could notice what this one does now. */
    static Actor watched() {
        Actor actor = running;
        boolean isWatched = actor != null && actor.run.isWatching && (actor.unscheduled | actor.quiet) == 0;
        return isWatched && actor.thread == Thread.currentThread() && actor.hasBegun ? actor : null;
    }

    boolean isWatched() {
        return run.isWatching && quiet == 0;
    }

    boolean isCalledByOwnCode() {
        return caller != null && caller.role == Role.OWN;
    }

    boolean isCalledByProgram() {
        return caller != null && caller.role.isReset();
    }

    Location location(Object owner, long key) {
        return run.locations.of(this, owner, key);
    }

    /** Returns when the step has been picked. The caller then does what it stands for. */
    void take(Step step) {
        step.actor = this;
        unscheduled++;
        try {
            if (isWatched() || mustStep && run.isWatching || !step.isReady()) {
                takeOrMerge(step);
            }
        } finally {
            mustStep = false;
            unscheduled--;
        }
    }

    private void takeOrMerge(Step step) {
        Chores.Chore within = Chores.of(this, step);
        if (within != null && within.hasStep && !hasYielded && !run.isOver && step.isReady()) {
            Dependencies.merge(this, step);
            return;
        }
        step.isOpen = within != null;
        run.schedule(this, step);
        if (within != null) {
            within.hasStep = true;
        }
    }

    void acquire(Location location) {
        happened = Clocks.join(happened, location.released);
    }

    void release(Location location) {
        unscheduled++;
        location.released = Clocks.join(Clocks.with(happened, number, epoch++), location.released);
        unscheduled--;
    }

    void advanceTo(long later) {
        time = Math.max(time, later);
        if (last != null) {
            last.time = time;
        }
    }

    /** The calling thread must do nothing more until it has the turn again. */
    void giveTurn() {
        running = this;
        Object monitor = waitsOn;
        if (monitor == null) {
            hasTurn = true;
            Memory.unpark(thread);
        } else {
            synchronized (monitor) {
                hasTurn = true;
                monitor.notifyAll();
            }
        }
    }

    /** The real interrupt status is dropped, as {@link #isInterrupted} stands for it. */
    void awaitTurn() {
        while (!hasTurn) {
            if (waitsOn == null) {
                Thread.interrupted();
                Memory.park(false, 0);
            } else {
                try {
                    waitsOn.wait();
                } catch (InterruptedException dropped) {
                    // The loop waits again.
                }
            }
        }
        hasTurn = false;
    }
}
