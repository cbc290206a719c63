package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.List;

/**
 * A schedule as it is stored. A turn is three numbers: a thread, and the point up to which it runs, as its count of
 * the program's calls and of steps since the latest. The last is {@link #UNTIL_BLOCKED} if it was not preempted.
 */
final class Turns {
    static final int UNTIL_BLOCKED = -1;

    /** For each {@code notify} that had a choice, the position of the thread that it woke. */
    final List<Integer> wakes = new ArrayList<>();
    /** Sums up own code's steps, by which a replay knows that it has followed them. */
    int checksum;

    private final List<Integer> closed = new ArrayList<>();
    private Actor open;

    /** {@code next} is about to take its pending step. A timeout always starts a turn. */
    void note(Actor latest, Actor next) {
        if (open != null && (next != latest || next.pending.hasExpired)) {
            closed.add(open.number);
            closed.add(open.calls);
            closed.add(open.hasEnded || !open.pending.isReady() ? UNTIL_BLOCKED : open.stepsInCall);
        }
        open = next;
        Site site = next.pending.site;
        if (site != null && site.role == Role.OWN) {
            checksum = 31 * (31 * checksum + next.number) + site.frame.getMethodName().hashCode()
                    + site.member.hashCode();
        }
    }

    int count() {
        return closed.size() / 3;
    }

    List<Integer> all() {
        List<Integer> all = new ArrayList<>(closed);
        if (open != null) {
            all.add(open.number);
            all.add(open.calls);
            all.add(UNTIL_BLOCKED);
        }
        return all;
    }
}
