package threadcheck.scheduler;

import java.util.List;

/** Makes the choices of one schedule. By itself it makes those of a plain run that is never preempted. */
class Strategy {
    /** {@code usual} is one of {@code enabled}. It waits for a timeout only if no thread is ready. */
    Actor pick(Execution run, List<Actor> enabled, Actor usual) {
        return usual;
    }

    /** One of the threads that a {@code notify} can wake, by its position. */
    int choose(Execution run, int alternatives) {
        return 0;
    }

    /** Whether the schedule keeps its steps, and each location its history. */
    boolean needsSteps(Execution run) {
        return false;
    }

    /** Before a step that was picked is recorded. */
    void noteTaken(Execution run, Step step) {}

    /** Before a further touch of the latest step is recorded, whose order with other threads' may differ. */
    void noteMerged(Execution run, Step.Touch touch) {}

    /** The latest step has touched one more location. */
    void noteAdded(Execution run, Step.Touch touch) {}

    /** No thread can run, so the pending steps may never be taken. */
    void noteWaiting(Execution run) {}
}
