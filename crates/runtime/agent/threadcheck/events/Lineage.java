package threadcheck.events;

/** What comes before a thread by starts and joins alone. Other order may differ in another run. */
final class Lineage {
    private int[] before = Stamp.NOTHING;
    private Segment segment;

    /** The part of a thread's life between two of its starts and joins. */
    static final class Segment {
        final Runner runner;
        private final long thread;
        private final int clock;
        private final int slot;
        private final int[] before;

        private Segment(Actor actor, int[] before) {
            runner = actor.currentRunner();
            thread = actor.id;
            clock = actor.tick();
            slot = actor.slotNumber;
            this.before = before;
        }

        boolean canOverlap(Segment other) {
            return thread != other.thread
                    && Stamp.at(before, other.slot) < other.clock
                    && Stamp.at(other.before, slot) < clock;
        }
    }

    Segment segment(Actor actor) {
        if (segment == null) {
            segment = new Segment(actor, before);
        }
        return segment;
    }

    /** All that {@code earlier} has done comes before the rest of this thread. */
    void follow(Actor earlier) {
        int[] joined = Stamp.join(before, earlier.lineage.before);
        int slot = earlier.slotNumber;
        if (slot >= 0 && Stamp.at(joined, slot) < earlier.clock()) {
            joined = Stamp.with(joined, slot, earlier.clock());
        }
        if (joined != before) {
            before = joined;
            segment = null;
        }
    }

    void startsAnother() {
        segment = null;
    }
}
