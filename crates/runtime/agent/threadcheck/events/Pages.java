package threadcheck.events;

import jdk.internal.vm.annotation.ForceInline;
import threadcheck.runtime.Loading;

/**
 * Limits the memory of the {@link Page}s of arrays and collections. An element's words are up to 16 times its
 * own size, and many programs make millions of arrays that only one thread ever sees.
 *
 * <p>So a site that has added many pages adds further ones only at a sample of its accesses. What is shared
 * for long is soon drawn, and every access to a page that is there is checked.
 */
final class Pages {
    private static final int BYTES_FOR_EACH_SITE = 1 << 20;
    private static final int SAMPLED_ONE_IN = 1021;
    /** When all pages take this many bytes, half are dropped. */
    private static final long BUDGET = Math.min(Runtime.getRuntime().maxMemory() / 8, 32 << 20);
    private static final int BYTES_TOLD_AT_ONCE = 1 << 14;

    private static final SpinLock LOCK = new SpinLock();
    /** The bytes of all pages when they were last counted, and of those that have been added since. */
    private static long bytes;

    private Pages() {}

    /** Whether an access that finds no page is to add one. */
    @ForceInline
    static boolean isWanted(Actor actor, int site) {
        if (actor.quiet != 0) {
            return false;
        } else if (Sites.facts[site] < BYTES_FOR_EACH_SITE) {
            return true;
        } else if (--actor.accessesToSkip > 0) {
            return false;
        }
        actor.accessesToSkip = SAMPLED_ONE_IN;
        return true;
    }

    /** For a site that counts the bytes of its pages in {@link Sites#facts}. */
    static Page add(int variables, Actor actor, int site) {
        Page page = new Page(variables);
        int size = page.bytes() + Shadow.BYTES;
        long before = Sites.facts[site];
        if (before < BYTES_FOR_EACH_SITE) {
            Sites.facts[site] = before + size;
            if (before + size >= BYTES_FOR_EACH_SITE) {
                tellOfLimit(actor);
            }
        }
        actor.untoldBytes += size;
        if (actor.untoldBytes >= BYTES_TOLD_AT_ONCE) {
            count(actor);
        }
        return page;
    }

    private static void tellOfLimit(Actor actor) {
        actor.quiet++;
        try {
            Loading.unchecked("the program uses so many arrays or collections that only a sample is checked for races");
        } finally {
            actor.quiet--;
        }
    }

    private static void count(Actor actor) {
        LOCK.lock();
        bytes += actor.untoldBytes;
        boolean isOver = bytes > BUDGET;
        bytes = isOver ? 0 : bytes;
        LOCK.state = 0;
        actor.untoldBytes = 0;
        if (isOver) {
            trim(actor);
        }
    }

    /** Collections and small arrays go last, as programs share more of those. */
    private static void trim(Actor actor) {
        long room = BUDGET / 2;
        long left = keep(Page[].class, keep(Page.class, room));
        LOCK.lock();
        bytes += room - Math.max(left, 0);
        LOCK.state = 0;
        if (left < 0) {
            tellOfLimit(actor);
        }
    }

    /** Drops the pages of this form that find no room. Returns the room that is left, or -1. */
    private static long keep(Class<?> form, long room) {
        long left = room;
        for (WeakTable part : WeakTable.PARTS) {
            for (Shadow shadow : part.shadows) {
                Object pages = shadow == null ? null : shadow.extra;
                if (pages != null && pages.getClass() == form) {
                    boolean isAlive = shadow.get() != null;
                    left = isAlive && left >= 0 ? Math.max(-1, left - bytesOf(pages)) : left;
                    shadow.extra = isAlive && left >= 0 ? pages : null;
                }
            }
        }
        return left;
    }

    private static long bytesOf(Object pages) {
        if (pages instanceof Page) {
            return ((Page) pages).bytes();
        }
        long sum = 0;
        for (Page page : (Page[]) pages) {
            sum += page == null ? 0 : page.bytes();
        }
        return sum;
    }
}
