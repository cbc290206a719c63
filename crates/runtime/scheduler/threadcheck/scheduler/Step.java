package threadcheck.scheduler;

/** What a thread does between two chances to switch: one visible action, and all that follows unseen. */
class Step {
    /** A step's use of one location. Once the step is taken, it is part of that location's history. */
    static final class Touch {
        Step step;
        final Location location;
        boolean writes;
        /** Whether the step cannot be taken while the location's gate is shut. */
        final boolean isGated;
        Touch nextOfStep;

        /** Whether the gate was shut just before. */
        boolean wasShut;
        Touch previous;
        Touch previousWrite;

        Touch(Step step, Location location, boolean writes, boolean isGated) {
            this.step = step;
            this.location = location;
            this.writes = writes;
            this.isGated = isGated;
        }
    }

    /** Null if its hook has none. */
    final Site site;
    /** Reads well between the thread's name and the first location's. */
    final String verb;
    Touch touches;
    /** Null unless time can end its wait. */
    Timeout timeout;
    /** Whether an interrupt ends its wait. */
    boolean isInterruptible;
    /** Its touch of its thread's interrupt status, if it clears that. */
    private Touch interrupt;

    /** Whether it takes in the steps that follow it, so that its touches are not yet known. */
    boolean isOpen;

    Actor actor;
    /** Its thread's {@link Actor#dependencies} before it. */
    int[] before;
    /** Numbers the thread's own steps from 1. It is 0 until the step is taken. */
    int count;
    /** Its number among the steps of all threads. */
    int index;
    /** The steps of other threads that it depends on, directly or not. */
    int[] clock;
    /** Its thread's time at its end. */
    long time;
    boolean hasExpired;
    /** Null if the complete search had no choice here. */
    Tree.Node node;
    /** For partial-order sampling. It is 0 until one is drawn. */
    long priority;
    /** Only a replay has these: where the thread was, and in which of the program's calls. */
    Throwable stack;
    int call;

    Step(Site site, String verb) {
        this.site = site;
        this.verb = verb;
    }

    Step on(Location location, boolean writes) {
        add(new Touch(this, location, writes, false));
        return this;
    }

    Step behind(Location location, boolean writes) {
        add(new Touch(this, location, writes, true));
        return this;
    }

    /** It looks at its thread's interrupt status, which it clears, and which ends any wait. */
    Step interruptible(Actor me) {
        isInterruptible = true;
        interrupt = add(new Touch(this, me.location(me.thread, Location.INTERRUPT), false, false));
        return this;
    }

    Touch add(Touch touch) {
        Touch last = touches;
        while (last != null && last.nextOfStep != null) {
            last = last.nextOfStep;
        }
        if (last == null) {
            touches = touch;
        } else {
            last.nextOfStep = touch;
        }
        return touch;
    }

    /** Whether what it waits for has come. */
    boolean isMet() {
        for (Touch touch = touches; touch != null; touch = touch.nextOfStep) {
            if (touch.isGated && touch.location.gate.isShut()) {
                return false;
            }
        }
        return true;
    }

    /** Whether it could be taken now if an interrupt or a timeout came. */
    boolean canBeEnded() {
        return true;
    }

    /** Brings its touches up to date, if they depend on the state. */
    void refresh() {
        if (interrupt != null) {
            interrupt.writes = actor.isInterrupted;
        }
    }

    /** The thread that holds the lock which it waits for, or null. */
    Thread holder() {
        return null;
    }

    /** How {@code getState} describes a thread that cannot take it. */
    Thread.State state() {
        return timeout == null ? Thread.State.WAITING : Thread.State.TIMED_WAITING;
    }

    /** Whether it can be taken with no time passing. */
    final boolean isReady() {
        return isMet() || isInterruptible && actor.isInterrupted && canBeEnded();
    }

    /** Whether it could pass a gate that is shut. */
    final boolean canEscape() {
        return isInterruptible && actor.isInterrupted || timeout != null && timeout.mayBeEarly;
    }

    /** Whether this step is among those that a clock counts. */
    final boolean isIn(int[] counted) {
        return Clocks.get(counted, actor.number) >= count;
    }

    /** Whether this pending step may conflict with one that is taken. */
    final boolean mayConflictWith(Step other) {
        return isOpen && (other.site == null || other.site.role == Role.JDK) || conflictsWith(other);
    }

    final boolean conflictsWith(Step other) {
        for (Touch own = touches; own != null; own = own.nextOfStep) {
            if (other.conflictsWith(own)) {
                return true;
            }
        }
        return false;
    }

    final boolean conflictsWith(Touch other) {
        for (Touch own = touches; own != null; own = own.nextOfStep) {
            if (own.location == other.location && (own.writes || other.writes)) {
                return true;
            }
        }
        return false;
    }
}
