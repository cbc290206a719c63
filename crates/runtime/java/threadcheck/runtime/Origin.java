package threadcheck.runtime;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** The caller by which a baseline knows a violation. It does not depend on the JDK's own frames. */
final class Origin {
    /** The nearest calling method of the program's own, with its descriptor, or "". */
    final String own;
    /** A library's method that is nearer still, or "". It may be the program's, from another jar. */
    final String library;
    /** The frame of the one or else the other, or null. */
    final StackTraceElement frame;

    private Origin(LiveFrame own, LiveFrame library) {
        this.own = own == null ? "" : own.method();
        this.library = library == null ? "" : library.method();
        LiveFrame nearest = own != null ? own : library;
        frame = nearest == null ? null : InlinedLines.mapped(nearest.element());
    }

    /** Call on the thread that is in the check at {@code site}. */
    static Origin of(Site site) {
        return LiveFrame.walk(frames -> find(site, frames, frame -> {}));
    }

    /**
     * The frames that {@link #of} depends on, from the first of the site's class. They end with a null if that is
     * all of the stack.
     */
    static List<LiveFrame> framesUpTo(Site site) {
        List<LiveFrame> read = new ArrayList<>();
        if (LiveFrame.walk(frames -> find(site, frames, read::add)).own.isEmpty()) {
            read.add(null);
        }
        return read;
    }

    private static Origin find(Site site, Iterator<LiveFrame> frames, Consumer<LiveFrame> onRead) {
        LiveFrame checked = null;
        LiveFrame library = null;
        // A method reference has no frame of its own.
        boolean isPastSite = site.kind.equals("reference");
        while (frames.hasNext()) {
            LiveFrame frame = frames.next();
            if (checked == null) {
                checked = frame.className().equals(site.className) ? frame : null;
            }
            if (checked != null) {
                onRead.accept(frame);
            }
            if (checked == null || Frames.isOurs(frame.className(), frame.element().getMethodName())) {
                continue;
            } else if (!isPastSite) {
                isPastSite = true;
            } else if (site.isForwardedBy(frame.element()) || frame.isPlumbing()) {
                continue;
            } else if (frame.belongsWith(checked)) {
                return new Origin(frame, library);
            } else if (library == null) {
                library = frame;
            }
        }
        return new Origin(null, library);
    }

    @Override
    public String toString() {
        return own + " " + library;
    }
}
