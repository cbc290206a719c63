package threadcheck.runtime;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Counts the violations of a site that is broken very often, without reading the whole stack each time.
 *
 * <p>It still reads the frames up to the {@link Origin}, since a new caller has to fail a baseline. It leaves
 * out the tests that need the rest of the stack. Those can only excuse a violation, so at worst the count of a
 * reported one is too high. A site at which one of them has ever applied gets no shortcut.
 */
final class Repeats {
    /** A site needs this many full reports before its callers are kept, and then each caller needs as many. */
    private static final int OFTEN = 100;
    private static final int MOST_FRAMES_KEPT = 10_000;
    private static final Object END_OF_STACK = "";

    private static final Map<String, Map<String, Repeats>> BY_SITE = new ConcurrentHashMap<>();
    private static final AtomicInteger FRAMES_KEPT = new AtomicInteger();

    final Site site;
    private final AtomicInteger reports = new AtomicInteger();
    /** By the name of the receiver's class, which decides whether the callee of a call has a check too. */
    private final Map<String, Path> paths = new ConcurrentHashMap<>();
    /** Counts a violation whatever its caller is, or is null. */
    private volatile BooleanSupplier forAnyCaller;
    private volatile boolean hasShortcut;
    /** How many frames the generated methods and the checked one have, or -1. The site says which methods they are. */
    private final AtomicInteger framesOfCheck = new AtomicInteger(-1);

    /** The innermost frames of a stack. All paths of a site form a tree. */
    private static final class Path {
        final Map<Object, Path> byCaller = new ConcurrentHashMap<>(2);
        final AtomicInteger reports = new AtomicInteger();
        /** Counts one more violation, or returns false if it needs a full report. It may be null. */
        volatile BooleanSupplier counter;

        Path() {
            FRAMES_KEPT.incrementAndGet();
        }
    }

    private Repeats(Site site) {
        this.site = site;
    }

    /** With the two constants of a {@link Site}. */
    static Repeats of(String where, String about) {
        return BY_SITE.computeIfAbsent(about, absent -> new ConcurrentHashMap<>(2))
                .computeIfAbsent(where, absent -> new Repeats(new Site(where, about)));
    }

    /** The same, or null if the site has had no violation. */
    static Repeats find(String where, String about) {
        Map<String, Repeats> byPlace = BY_SITE.get(about);
        return byPlace == null ? null : byPlace.get(where);
    }

    /** What counts the current violation, or null unless it repeats a frequent one. */
    BooleanSupplier counter(Object self) {
        return forAnyCaller != null || !hasShortcut || site.wasExcused ? forAnyCaller : counterOfCaller(self);
    }

    private BooleanSupplier counterOfCaller(Object self) {
        Path start = paths.get(nameOfClass(self));
        Path path = start == null ? null : LiveFrame.walk(frames -> follow(start, frames));
        return path == null ? null : path.counter;
    }

    private Path follow(Path start, Iterator<LiveFrame> frames) {
        Path path = start;
        int depth = 0;
        while (path != null && path.counter == null && frames.hasNext()) {
            LiveFrame frame = frames.next();
            if (depth > 0 || frame.className().equals(site.className)) {
                path = path.byCaller.get(step(frame, depth++));
            }
        }
        return path == null || path.counter != null ? path : path.byCaller.get(END_OF_STACK);
    }

    /** The current violation has had its full report. {@code counter} would count another from the same caller. */
    void note(Object self, BooleanSupplier counter) {
        if (site.wasExcused || !isOften(reports)) {
            return;
        }
        List<LiveFrame> frames = Origin.framesUpTo(site);
        int ofCheck = countFramesOfCheck(frames);
        framesOfCheck.compareAndSet(-1, ofCheck);
        Path path = frames.get(0) != null && framesOfCheck.get() == ofCheck ? extend(paths, nameOfClass(self)) : null;
        for (int depth = 0; path != null && depth < frames.size(); depth++) {
            path = extend(path.byCaller, step(frames.get(depth), depth));
        }
        if (path != null && isOften(path.reports)) {
            path.counter = counter;
            // The first call links a lambda, which needs the room on the stack that a full report has.
            counterOfCaller(self);
            hasShortcut = true;
            Checks.hasShortcut = true;
        }
    }

    /** The same, where the caller does not matter. */
    void noteForAnyCaller(BooleanSupplier counter) {
        if (!site.wasExcused && isOften(reports)) {
            forAnyCaller = counter;
            Checks.hasShortcut = true;
        }
    }

    private int countFramesOfCheck(List<LiveFrame> frames) {
        int generated = 0;
        for (LiveFrame frame : frames) {
            if (frame == null || !Frames.isOurs(frame.className(), frame.element().getMethodName())) {
                break;
            }
            generated++;
        }
        // A method reference has no frame of its own.
        return site.kind.equals("reference") ? generated : generated + 1;
    }

    /** What a path knows a frame by. It takes null for the end of the stack. */
    private Object step(LiveFrame frame, int depth) {
        return frame == null ? END_OF_STACK : depth < framesOfCheck.get() ? frame.offset() : frame.instruction();
    }

    /** Null if there is no room. */
    private static <K> Path extend(Map<K, Path> known, K step) {
        boolean hasRoom = FRAMES_KEPT.get() < MOST_FRAMES_KEPT;
        return hasRoom ? known.computeIfAbsent(step, absent -> new Path()) : known.get(step);
    }

    private static boolean isOften(AtomicInteger reports) {
        return reports.get() >= OFTEN || reports.incrementAndGet() >= OFTEN;
    }

    private static String nameOfClass(Object self) {
        return self == null ? "" : self.getClass().getName();
    }
}
