package threadcheck.scheduler;

import java.util.Arrays;

/**
 * Makes a spin loop wait. A round that changes nothing, and leaves the locals as they were, would repeat until another
 * thread changes something that it read. So the thread waits for just that, which keeps the search finite.
 */
public final class Spins {
    /** A round that reads more than this is not taken for a spin. */
    private static final int MOST_WATCHED = 1000;
    /** A loop that takes no step gives way to other threads after so many rounds. */
    private static final int ROUNDS_PER_STEP = 100_000;
    /** So many more rounds show that a spin which holds up the program does not end by itself. */
    private static final int TRIAL_ROUNDS = 1000;
    private static final int ROUNDS_WHEN_OVER = 1000;

    /** The loops of one call of a method. */
    public static final class Frame {
        private Visit visits;
    }

    /** The latest visit to one loop's head. */
    private static final class Visit {
        int site;
        Visit next;
        long effects = -1;
        long numbers;
        Object[] references;
        int watched;
        int held;
        int releases;
    }

    /** Waits until something changes that the round has read. */
    private final class Stall extends Step {
        private final Location[] locations;
        private final int[] seen;

        Stall(Site site, int first) {
            super(site, "spins on");
            locations = Arrays.copyOfRange(watched, first, watchedCount);
            seen = Arrays.copyOfRange(versions, first, watchedCount);
        }

        @Override
        boolean isMet() {
            for (int at = 0; at < locations.length; at++) {
                if (locations[at].version != seen[at]) {
                    return true;
                }
            }
            return false;
        }

        @Override
        Thread.State state() {
            return hasSlept ? Thread.State.TIMED_WAITING : Thread.State.RUNNABLE;
        }
    }

    private final Actor me;
    private Location[] watched = new Location[8];
    private int[] versions = new int[8];
    private int watchedCount;
    /** Counts what the thread has done that a further round would not simply repeat. */
    long effects;
    boolean hasSlept;
    private int held;
    /** Counts the locks given back, and has for each depth the count at which the thread last fell to it. */
    private int releases;
    private int[] fellAt = new int[8];
    private int rounds;
    private boolean hasSeenEnd;
    private int stepsBeforeRounds = -1;
    /** Whether the thread has said that it spins, and in which of the program's calls it last read anything. */
    private boolean hasHint;
    private int hintedCall;
    /** The locals of the visit that is being made. */
    private long numbers;
    private Object[] references = new Object[4];
    private int referenceCount;
    /** The loop that is on trial, and how many rounds of that are left. */
    private Site tried;
    private int trialRounds;

    Spins(Actor me) {
        this.me = me;
    }

    /** On entry to a method that has a loop which may be a spin. */
    public static Frame frame() {
        return Actor.running == null ? null : new Frame();
    }

    /** Before {@link #visits}, for each local that can differ between two rounds. */
    public static void has(long local) {
        Actor me = Actor.watched();
        if (me != null) {
            me.spins.numbers = Chance.mix(me.spins.numbers + local) + 1;
        }
    }

    /** See {@link #has(long)}. */
    public static void has(int local) {
        has((long) local);
    }

    /** See {@link #has(long)}. */
    public static void has(float local) {
        has((long) Float.floatToRawIntBits(local));
    }

    /** See {@link #has(long)}. */
    public static void has(double local) {
        has(Double.doubleToRawLongBits(local));
    }

    /** See {@link #has(long)}. */
    public static void has(Object local) {
        Actor me = Actor.watched();
        if (me != null) {
            Spins spins = me.spins;
            if (spins.referenceCount == spins.references.length) {
                me.unscheduled++;
                spins.references = Arrays.copyOf(spins.references, 2 * spins.referenceCount);
                me.unscheduled--;
            }
            spins.references[spins.referenceCount++] = local;
        }
    }

    /** At the head of a loop that may be a spin. */
    public static void visits(Frame frame, int site) {
        Actor me = Actor.watched();
        if (me != null && frame != null) {
            me.spins.visit(frame, site);
        }
        counts(site);
    }

    /** At the head of any other loop in the program. */
    public static void counts(int site) {
        Actor me = Actor.current();
        if (me == null) {
            return;
        }
        Spins spins = me.spins;
        if (++spins.rounds % ROUNDS_WHEN_OVER != 0) {
            return;
        }
        me.run.progress++;
        if (me.run.isOver || me.run.isLate) {
            // A short loop in a `finally` block may end first.
            if (spins.hasSeenEnd) {
                me.run.giveUp(null, me);
            }
            spins.hasSeenEnd = true;
        } else if (spins.rounds % ROUNDS_PER_STEP == 0 && me.isWatched()) {
            if (spins.stepsBeforeRounds == me.steps) {
                me.hasYielded = true;
                me.take(new Step(Sites.get(site), "loops"));
            }
            spins.stepsBeforeRounds = me.steps;
        }
    }

    /** In place of {@code Thread.yield} and {@code Thread.onSpinWait}. */
    public static void yields() {
        Actor me = Actor.current();
        if (me == null) {
            Thread.yield();
        } else {
            me.hasYielded = me.spins.hasHint = true;
        }
    }

    /** On entry to a method that changes state of which no field is watched. */
    public static void hasEffect() {
        Actor me = Actor.current();
        if (me != null) {
            me.spins.effect();
        }
    }

    /** The JDK spins a fixed number of times before it parks. Only the first look is a step. */
    boolean repeats(Site site, Location location) {
        for (int at = watchedCount - 1; hasHint && site.role == Role.JDK && at >= Math.max(0, watchedCount - 8); at--) {
            if (watched[at] == location) {
                return versions[at] == location.version && hintedCall == me.calls;
            }
        }
        return false;
    }

    void note(Location location, boolean writes) {
        if (writes) {
            change(location);
            effect();
            return;
        } else if (watchedCount == MOST_WATCHED) {
            effect();
        } else if (watchedCount == watched.length) {
            me.unscheduled++;
            watched = Arrays.copyOf(watched, 2 * watchedCount);
            versions = Arrays.copyOf(versions, 2 * watchedCount);
            me.unscheduled--;
        }
        hasHint &= hintedCall == me.calls;
        hintedCall = me.calls;
        watched[watchedCount] = location;
        versions[watchedCount++] = location.version;
    }

    /** Wakes the threads that spin on it. */
    void change(Location location) {
        location.version++;
        location.changedBy = me.last;
    }

    void effect() {
        effects++;
        watchedCount = 0;
        hasHint = false;
        hasSlept = false;
    }

    /** Taking a lock and giving it back is no effect. */
    void hold(int more) {
        held = Math.max(0, held + more);
        if (more < 0) {
            fellAt[Math.min(held, fellAt.length - 1)] = ++releases;
        }
    }

    private void visit(Frame frame, int site) {
        Visit visit = frame.visits;
        while (visit != null && visit.site != site) {
            visit = visit.next;
        }
        if (visit == null) {
            visit = new Visit();
            visit.site = site;
            visit.next = frame.visits;
            visit.references = new Object[referenceCount];
            frame.visits = visit;
        }
        // A round that lets go of a lock which it started with gives other threads their chance.
        boolean isSame = visit.effects == effects && visit.numbers == numbers && visit.held == held
                && (held == 0 || fellAt[Math.min(held, fellAt.length) - 1] <= visit.releases);
        for (int at = 0; at < referenceCount && at < visit.references.length; at++) {
            isSame &= visit.references[at] == references[at];
            visit.references[at] = references[at];
        }
        visit.numbers = numbers;
        numbers = 0;
        referenceCount = 0;
        if (isSame) {
            stall(Sites.get(site), visit.watched);
            // Only what the next round reads can end the spin. An outer loop can no longer count as one.
            effect();
        }
        visit.effects = effects;
        visit.watched = watchedCount;
        visit.held = held;
        visit.releases = releases;
    }

    private void stall(Site site, int firstWatched) {
        if (site == tried && trialRounds > 0 && --trialRounds > 0) {
            return;
        }
        me.unscheduled++;
        boolean ends = me.run.facts.has(Facts.ENDS, site.place);
        Stall stall = new Stall(site, firstWatched);
        me.unscheduled--;
        if (!ends) {
            me.take(stall);
            for (int at = 0; at < stall.locations.length; at++) {
                if (stall.locations[at].version != stall.seen[at]) {
                    Dependencies.follow(me, stall.locations[at]);
                }
            }
        }
    }

    /** No thread can run. A loop may count in a place that is not watched, so each spin gets more rounds first. */
    static Actor toTryAgain(Execution run) {
        for (Actor actor : run.live) {
            Spins spins = actor.spins;
            if (actor.pending instanceof Stall && spins.tried != actor.pending.site && !run.hasProgramEnded()) {
                spins.endTrial();
                spins.tried = actor.pending.site;
                spins.trialRounds = TRIAL_ROUNDS;
                return actor;
            }
        }
        return null;
    }

    boolean isOnTrial() {
        return trialRounds > 0;
    }

    void endTrial() {
        if (isOnTrial()) {
            me.run.learn(Facts.ENDS, tried.place);
        }
    }

    /** What a step that spins looks at first, or null. */
    static Location subjectOf(Step step) {
        for (Location location : step instanceof Stall ? ((Stall) step).locations : new Location[0]) {
            if (location.key != Location.INTERRUPT) {
                return location;
            }
        }
        return null;
    }
}
