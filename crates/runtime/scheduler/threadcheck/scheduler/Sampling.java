package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.List;

/** One random schedule, which its seed decides. It finds shallow bugs in programs too large for the complete search. */
final class Sampling extends Strategy {
    private enum Kind {
        /** Each step has a priority, which a conflict draws anew (Yuan, Yang and Gu, CAV 2018). */
        PARTIAL_ORDER,
        /** Threads have priorities, and one loses its own at a few sites. A site that runs once is as likely as any. */
        FEW_PREEMPTIONS,
        /** The same at a few steps, each as likely as any (PCT; Burckhardt and others, ASPLOS 2010). */
        PRIORITY_CHANGES,
        /** The running thread goes on, or with some chance any other does. */
        WALK,
    }

    private static final Kind[] MIX = {
        Kind.PARTIAL_ORDER, Kind.FEW_PREEMPTIONS, Kind.WALK, Kind.FEW_PREEMPTIONS, Kind.PARTIAL_ORDER,
        Kind.PRIORITY_CHANGES,
    };
    private static final int MOST_CHANGES = 3;

    /** The sites at which steps have had conflicts, and the length of the latest schedule. */
    private static final List<Site> CONTENDED = new ArrayList<>();
    private static int length = 1;

    private final Kind kind;
    private long state;
    /** One in so many chances to let a timeout expire early is taken. None is if this is 0. */
    private final int patience;
    private final int stickiness;
    private final Site[] changeSites;
    /** How many more steps, or visits to its site, come before each change. */
    private final int[] untilChange;
    private long lowest;

    Sampling(int seed) {
        state = Chance.mix(seed);
        kind = CONTENDED.isEmpty() ? Kind.PARTIAL_ORDER : MIX[seed % MIX.length];
        patience = below(3) == 0 ? 2 << below(6) : 0;
        stickiness = 2 << below(4);
        untilChange = new int[1 + below(MOST_CHANGES)];
        changeSites = new Site[untilChange.length];
        for (int at = 0; at < untilChange.length; at++) {
            if (kind == Kind.FEW_PREEMPTIONS) {
                changeSites[at] = CONTENDED.get(below(CONTENDED.size()));
                untilChange[at] = below(1 << below(4));
            } else {
                untilChange[at] = below(length);
            }
        }
    }

    static void forget() {
        for (Site site : CONTENDED) {
            site.isContended = false;
        }
        CONTENDED.clear();
    }

    static void noteLength(int steps) {
        length = Math.max(1, steps);
    }

    static void noteConflict(Step first, Step second) {
        note(first.site);
        note(second.site);
    }

    private static void note(Site site) {
        if (site != null && !site.isContended) {
            site.isContended = true;
            CONTENDED.add(site);
        }
    }

    private long next() {
        return (Chance.mix(++state) >>> 1) | 1;
    }

    private int below(int bound) {
        return (int) ((next() >>> 1) % bound);
    }

    @Override
    int choose(Execution run, int alternatives) {
        return below(alternatives);
    }

    @Override
    Actor pick(Execution run, List<Actor> enabled, Actor usual) {
        if (patience > 0 && below(patience) == 0) {
            Actor any = enabled.get(below(enabled.size()));
            if (!any.pending.isReady()) {
                return any;
            }
        }
        if (!usual.pending.isReady()) {
            return usual;
        } else if (kind == Kind.WALK) {
            Actor any = enabled.get(below(enabled.size()));
            return below(stickiness) == 0 && any.pending.isReady() ? any : usual;
        }
        Actor best = highest(enabled);
        if (kind == Kind.PARTIAL_ORDER) {
            for (int at = 0; at < enabled.size(); at++) {
                Step step = enabled.get(at).pending;
                step.priority = step.conflictsWith(best.pending) ? 0 : step.priority;
            }
            return best;
        }
        boolean changes = best.hasYielded || best != usual && run.streak >= Execution.FAIR_SHARE;
        for (int at = 0; at < untilChange.length; at++) {
            changes |= (changeSites[at] == null || changeSites[at] == best.pending.site) && untilChange[at]-- == 0;
        }
        if (changes) {
            best.priority = --lowest;
        }
        return changes ? highest(enabled) : best;
    }

    private Actor highest(List<Actor> enabled) {
        Actor best = null;
        long highest = Long.MIN_VALUE;
        for (int at = 0; at < enabled.size(); at++) {
            Actor actor = enabled.get(at);
            actor.priority = actor.priority == 0 ? next() : actor.priority;
            actor.pending.priority = actor.pending.priority == 0 ? next() : actor.pending.priority;
            long priority = kind == Kind.PARTIAL_ORDER ? actor.pending.priority : actor.priority;
            if (priority > highest && actor.pending.isReady()) {
                highest = priority;
                best = actor;
            }
        }
        return best;
    }
}
