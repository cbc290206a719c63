package threadcheck.scheduler;

/**
 * Keeps the order that steps have by their conflicts. Time runs along that order too: a step comes no earlier than
 * those that it depends on. So all threads seem to share one clock, and yet reading it conflicts with nothing.
 */
final class Dependencies {
    private Dependencies() {}

    /** Notes that a thread's pending step is taken now. */
    static void record(Execution run, Step step) {
        Actor actor = step.actor;
        step.before = actor.dependencies;
        // A timeout that waits until no thread can run comes after all else, and before all that follows.
        boolean isBarrier = step.hasExpired && !step.timeout.mayBeEarly;
        if (isBarrier) {
            run.strategy.noteWaiting(run);
            for (int at = 0; at < run.actors.size(); at++) {
                actor.dependencies = after(actor, run.actors.get(at).last);
            }
        } else {
            run.strategy.noteTaken(run, step);
        }
        for (Step.Touch touch = step.touches; touch != null; touch = touch.nextOfStep) {
            link(touch);
        }
        step.count = ++actor.steps;
        step.index = run.stepCount++;
        step.clock = actor.dependencies;
        step.time = actor.time;
        actor.last = step;
        actor.stepsInCall++;
        if (run.strategy.needsSteps(run)) {
            run.steps.add(step);
        }
        for (int at = 0; isBarrier && at < run.live.size(); at++) {
            Actor other = run.live.get(at);
            other.dependencies = after(other, step);
        }
        if (run.facts.seesWaiting) {
            Lives.noteStep(step);
        }
    }

    /** Makes a step part of the current one. */
    static void merge(Actor me, Step step) {
        Execution run = me.run;
        run.assumed.add(Assumption.POOLS);
        run.progress++;
        step.refresh();
        for (Step.Touch touch = step.touches, next; touch != null; touch = next) {
            next = touch.nextOfStep;
            touch.step = me.last;
            touch.nextOfStep = null;
            me.last.add(touch);
            run.strategy.noteMerged(run, touch);
            link(touch);
            run.strategy.noteAdded(run, touch);
        }
        me.last.clock = me.dependencies;
        me.last.time = me.time;
    }

    /** The current step has turned out to write one more location. */
    static void addWrite(Actor me, Location location) {
        if (me.last != null && me.run.isWatching) {
            me.unscheduled++;
            Step.Touch touch = me.last.add(new Step.Touch(me.last, location, true, false));
            link(touch);
            me.last.clock = me.dependencies;
            me.run.strategy.noteAdded(me.run, touch);
            me.unscheduled--;
        }
    }

    /** The current step could not have come before the one that last changed this location. */
    static void follow(Actor me, Location location) {
        if (me.last != null && location.changedBy != null) {
            me.unscheduled++;
            me.dependencies = me.last.clock = after(me, location.changedBy);
            me.advanceTo(location.changedBy.time);
            me.unscheduled--;
        }
    }

    private static int[] after(Actor actor, Step step) {
        return step == null || step.actor == actor ? actor.dependencies : Clocks.after(actor.dependencies, step);
    }

    private static void link(Step.Touch touch) {
        Location location = touch.location;
        Actor actor = touch.step.actor;
        for (Step.Touch earlier = touch.writes ? location.last : location.lastWrite; earlier != null; ) {
            if (earlier.step.actor != actor) {
                location.isContended = true;
                if (!earlier.step.isIn(actor.dependencies)) {
                    Sampling.noteConflict(earlier.step, touch.step);
                    actor.dependencies = Clocks.after(actor.dependencies, earlier.step);
                }
                actor.time = Math.max(actor.time, earlier.step.time);
            }
            earlier = earlier.writes ? null : earlier.previous;
        }
        touch.wasShut = location.gate != null && location.gate.isShut();
        if (!touch.writes || actor.run.strategy.needsSteps(actor.run)) {
            Step.Touch last = location.last;
            // Of one thread's reads in a row, only the latest can be in a race.
            touch.previous = last != null && !last.writes && last.step.actor == actor ? last.previous : last;
            touch.previousWrite = location.lastWrite;
        }
        location.last = touch;
        location.lastWrite = touch.writes ? touch : location.lastWrite;
    }
}
