package threadcheck.scheduler;

/** Finds two accesses, one of them a write, of which neither happens before the other. */
final class Races {
    /** One access. */
    static final class Use {
        final Actor actor;
        int epoch;
        Site site;
        /** For an access inside the JDK, the program's call that led to it. */
        Site caller;
        boolean writes;
        boolean isVolatile;
        boolean isStep;
        Use nextRead;

        Use(Actor actor) {
            this.actor = actor;
        }

        boolean isOwn() {
            return site.role == Role.OWN;
        }

        /** Whether own code has called one of the JDK's classes that are not safe for threads. */
        boolean isUnguardedCall() {
            return site.isUnguarded && caller != null && caller.role == Role.OWN && !caller.isAccepted;
        }

        /** Where people look for it. */
        Site shown() {
            return site.role == Role.JDK && caller != null ? caller : site;
        }
    }

    private Races() {}

    /** Returns whether this access by itself is one whose races are reported. */
    static boolean check(Actor me, Site site, Location location, boolean writes, boolean isVolatile, boolean isStep) {
        Use written = location.written;
        Use use = writes ? written : location.reads;
        while (use != null && use.actor != me) {
            use = use.nextRead;
        }
        if (use == null) {
            use = new Use(me);
            if (!writes) {
                use.nextRead = location.reads;
                location.reads = use;
            }
        }
        use.epoch = me.epoch;
        use.site = site;
        use.caller = me.caller;
        use.writes = writes;
        use.isVolatile = isVolatile;
        use.isStep = isStep;
        compare(written, use, location);
        if (writes) {
            for (Use read = location.reads; read != null; read = read.nextRead) {
                compare(read, use, location);
            }
            location.reads = null;
            location.written = use;
        }
        return !site.isAccepted && (use.isOwn() || use.isUnguardedCall());
    }

    private static void compare(Use earlier, Use later, Location location) {
        Actor me = later.actor;
        if (earlier == null || earlier.actor == me || earlier.epoch <= Clocks.get(me.happened, earlier.actor.number)) {
            return;
        } else if (!earlier.isStep || !later.isStep) {
            learn(earlier);
            learn(later);
        } else if (!earlier.isVolatile && !later.isVolatile && !earlier.site.isAccepted && !later.site.isAccepted) {
            if (earlier.isOwn() || later.isOwn() || earlier.isUnguardedCall() && later.isUnguardedCall()) {
                me.run.failures.race(earlier, later, location);
            } else if (earlier.site.role == Role.LIBRARY || later.site.role == Role.LIBRARY) {
                me.run.assume(Assumption.LIBRARY_RACES);
            }
        }
    }

    private static void learn(Use use) {
        if (!use.isStep) {
            use.actor.run.learn(Facts.RACY, use.site.place);
        }
    }
}
