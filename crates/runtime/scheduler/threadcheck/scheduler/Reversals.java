package threadcheck.scheduler;

/**
 * Dynamic partial-order reduction with source sets (Abdulla, Aronis, Jonsson and Sagonas, POPL 2014). For two
 * conflicting steps that could have come in the other order, it has the search try a thread that leads there.
 */
final class Reversals {
    private Reversals() {}

    /** For a step that is not yet recorded. Returns false if an order is wanted at a choice that was not kept. */
    static boolean find(Execution run, Step step) {
        Actor actor = step.actor;
        boolean canEscape = step.canEscape();
        for (Step.Touch touch = step.touches; touch != null; touch = touch.nextOfStep) {
            Location location = touch.location;
            // A conflict with a step that comes before a later conflict is turned round only after that one.
            int[] covered = Clocks.ZERO;
            Step.Touch earlier = touch.writes ? location.last : location.lastWrite;
            for (; earlier != null; earlier = touch.writes ? earlier.previous : earlier.previousWrite) {
                boolean isOrdered = earlier.step.actor == actor || earlier.step.isIn(actor.dependencies);
                if (!isOrdered && touch.isGated && earlier.wasShut && !canEscape) {
                    continue;
                } else if (!isOrdered && !earlier.step.isIn(covered)) {
                    if (earlier.step.node == Tree.TOO_DEEP) {
                        return false;
                    }
                    reverse(run, earlier.step, step);
                    covered = Clocks.after(covered, earlier.step);
                }
                // A step that may wait can be unable to pass the last write, and yet able to pass one before.
                if (earlier.writes && (isOrdered || !(touch.isGated && earlier.wasShut))) {
                    break;
                }
            }
        }
        return true;
    }

    /** Finds the threads that can go first, if all that does not depend on {@code earlier} is moved before it. */
    private static void reverse(Execution run, Step earlier, Step later) {
        Tree.Node node = earlier.node;
        if (node == null) {
            return;
        }
        Step[] firsts = new Step[run.actors.size()];
        boolean[] leads = new boolean[firsts.length];
        boolean isLed = false;
        for (int at = earlier.index + 1; at < run.steps.size(); at++) {
            Step between = run.steps.get(at);
            if (between.actor != earlier.actor && !earlier.isIn(between.clock)) {
                if (firsts[between.actor.number] == null) {
                    leads[between.actor.number] = !followsAny(firsts, between.clock);
                    firsts[between.actor.number] = between;
                }
                isLed = isLed || between.conflictsWith(later);
            }
        }
        if (firsts[later.actor.number] == null) {
            leads[later.actor.number] = !isLed && !followsAny(firsts, later.actor.dependencies);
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
