package threadcheck.scheduler;

/**
 * Dynamic partial-order reduction with source sets (Abdulla, Aronis, Jonsson and Sagonas, POPL 2014). For two
 * conflicting steps that could have come in the other order, it has the search try a thread that leads there.
 */
final class Reversals {
    private Reversals() {}

    /** For a step that is not yet recorded. Returns false if an order is wanted at a choice that was not kept. */
    static boolean find(Execution run, Step step) {
        for (Step.Touch touch = step.touches; touch != null; touch = touch.nextOfStep) {
            if (!find(run, touch, step.actor.dependencies, step.canEscape())) {
                return false;
            }
        }
        return true;
    }

    /**
     * {@code before} has the steps that the touch's own follows anyway. {@code canEscape} says that it passes any gate.
     */
    static boolean find(Execution run, Step.Touch touch, int[] before, boolean canEscape) {
        // A conflict with a step that comes before a later conflict is turned round only after that one.
        int[] covered = Clocks.ZERO;
        Step.Touch earlier = touch.writes ? touch.location.last : touch.location.lastWrite;
        for (; earlier != null; earlier = touch.writes ? earlier.previous : earlier.previousWrite) {
            boolean isOrdered = earlier.step.actor == touch.step.actor || earlier.step.isIn(before);
            // A step that may wait can be unable to pass one step, and yet able to pass one before.
            boolean mayWait = touch.isGated && earlier.wasShut;
            if (!isOrdered && (!mayWait || canEscape) && !earlier.step.isIn(covered)) {
                if (earlier.step.node == Tree.TOO_DEEP) {
                    return false;
                }
                reverse(run, earlier.step, touch.step, before);
                covered = mayWait ? covered : Clocks.after(covered, earlier.step);
            }
            if (earlier.writes && (isOrdered || !mayWait)) {
                break;
            }
        }
        return true;
    }

    /** Finds the threads that can go first, if all that does not depend on {@code earlier} is moved before it. */
    private static void reverse(Execution run, Step earlier, Step later, int[] before) {
        Tree.Node node = earlier.node;
        if (node == null) {
            return;
        }
        Step[] firsts = new Step[run.actors.size()];
        boolean[] leads = new boolean[firsts.length];
        boolean isLed = false;
        for (int at = earlier.index + 1; at < run.steps.size(); at++) {
            Step between = run.steps.get(at);
            if (between != later && between.actor != earlier.actor && !earlier.isIn(between.clock)) {
                if (firsts[between.actor.number] == null) {
                    leads[between.actor.number] = !followsAny(firsts, between.clock);
                    firsts[between.actor.number] = between;
                }
                isLed = isLed || between.conflictsWith(later);
            }
        }
        if (firsts[later.actor.number] == null) {
            leads[later.actor.number] = !isLed && !followsAny(firsts, before);
        }
        int wanted = -1;
        for (int at = 0; at < node.threads.length; at++) {
            if (leads[node.threads[at]]) {
                if (node.marks[at] != 0) {
                    return;
                }
                wanted = wanted < 0 || node.threads[at] == later.actor.number ? at : wanted;
            }
        }
        if (wanted >= 0) {
            node.marks[wanted] |= Tree.WANTED;
        }
    }

    private static boolean followsAny(Step[] steps, int[] clock) {
        for (Step step : steps) {
            if (step != null && step.isIn(clock)) {
                return true;
            }
        }
        return false;
    }
}
