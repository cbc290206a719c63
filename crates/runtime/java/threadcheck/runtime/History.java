package threadcheck.runtime;

import java.util.LinkedList;
import java.util.List;

/** The latest events that moved a run, newest first. */
final class History {
    private static final int SHOWN = 8;

    private final String event;
    private final String site;
    private final String about;
    private final History earlier;
    private final int length;

    History(String event, String site, String about, History earlier) {
        this.event = event;
        this.site = site;
        this.about = about;
        this.earlier = earlier != null && earlier.length == 2 * SHOWN ? earlier.latest(SHOWN) : earlier;
        length = this.earlier == null ? 1 : this.earlier.length + 1;
    }

    private History latest(int count) {
        return new History(event, site, about, count == 1 ? null : earlier.latest(count - 1));
    }

    /** Oldest first, such as {@code closed at Pool.java:41}. */
    static List<String> lines(History history) {
        LinkedList<String> lines = new LinkedList<>();
        for (History step = history; step != null && lines.size() < SHOWN; step = step.earlier) {
            Site at = new Site(step.site, step.about);
            boolean hasLine = at.line != 0 && !at.source.isEmpty();
            lines.addFirst(step.event + " at " + (hasLine ? at.source + ":" + at.line : at.place()));
        }
        return lines;
    }
}
