package threadcheck.events;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.runtime.Loading;

/**
 * The hooks that follow an access to an array's element. The words of 64 elements make a {@link Page},
 * which is added when one of them is first used.
 */
public final class Elements {
    private static final int PAGE_BITS = 6;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    /** An element's words are up to 16 times its own size, so pages are dropped when they take this many bytes. */
    private static final long BUDGET = Math.min(Runtime.getRuntime().maxMemory() / 8, 64 << 20);
    private static final int BYTES_TOLD_AT_ONCE = 1 << 14;

    private static final SpinLock LOCK = new SpinLock();
    /** The bytes of all pages when they were last counted, and of those that have been added since. */
    private static long bytes;

    private Elements() {}

    /** In own code. */
    public static void read(Object array, int index, Actor actor, int site) {
        page(WeakTable.of(array), array, index, actor).read(index & PAGE_SIZE - 1, actor, site, array);
    }

    /** In own code. */
    public static void wrote(Object array, int index, Actor actor, int site) {
        page(WeakTable.of(array), array, index, actor).write(index & PAGE_SIZE - 1, actor, site, array);
    }

    /** A library's access is checked only near an element that own code has used. */
    public static void usedInLibrary(Object array, int index, Actor actor, int site) {
        Shadow shadow = WeakTable.find(array);
        Page page = shadow == null ? null : findPage(shadow, index);
        if (page != null && Sites.get(site).writes) {
            page.write(index & PAGE_SIZE - 1, actor, site, array);
        } else if (page != null) {
            page.read(index & PAGE_SIZE - 1, actor, site, array);
        }
    }

    /** After {@code System.arraycopy}. */
    public static void copied(Object from, int start, Object to, int toStart, int length, Actor actor, int site) {
        if (length > 0 && actor.quiet == 0) {
            useRange(from, start, start + length, false, actor, site);
            useRange(to, toStart, toStart + length, true, actor, site);
        }
    }

    /** After {@code Arrays.fill}. */
    public static void filled(Object array, Actor actor, int site) {
        if (actor.quiet == 0) {
            useRange(array, 0, Array.getLength(array), true, actor, site);
        }
    }

    /** Between its two ends, a range is checked only in the pages that are there already. */
    private static void useRange(Object array, int start, int end, boolean writes, Actor actor, int site) {
        Shadow shadow = WeakTable.of(array);
        for (int from = start; from < end && from >= 0; from = (from | PAGE_SIZE - 1) + 1) {
            int last = Math.min(end - 1, from | PAGE_SIZE - 1);
            Page page = from == start || last == end - 1 ? page(shadow, array, from, actor) : findPage(shadow, from);
            for (int index = from & PAGE_SIZE - 1; page != null && index <= (last & PAGE_SIZE - 1); index++) {
                if (writes) {
                    page.write(index, actor, site, array);
                } else {
                    page.read(index, actor, site, array);
                }
            }
        }
    }

    @ForceInline
    private static Page findPage(Shadow shadow, int index) {
        Object pages = shadow.extra;
        return pages instanceof Page[] ? ((Page[]) pages)[index >>> PAGE_BITS] : (Page) pages;
    }

    @ForceInline
    private static Page page(Shadow shadow, Object array, int index, Actor actor) {
        Page page = findPage(shadow, index);
        return page != null ? page : addPage(shadow, Array.getLength(array), index, actor);
    }

    @DontInline
    private static Page addPage(Shadow shadow, int length, int index, Actor actor) {
        Page page = new Page(Math.min(PAGE_SIZE, length - (index & -PAGE_SIZE)));
        actor.untoldBytes += page.bytes();
        if (actor.untoldBytes >= BYTES_TOLD_AT_ONCE) {
            tell(actor);
        }
        if (length <= PAGE_SIZE) {
            return (Page) shadow.setExtra(page);
        }
        Object known = shadow.extra;
        Page[] pages = (Page[]) (known != null ? known : shadow.setExtra(new Page[(length - 1 >>> PAGE_BITS) + 1]));
        long offset = Memory.FIRST_REFERENCE + Memory.REFERENCE_SIZE * (index >>> PAGE_BITS);
        return Memory.swapReference(pages, offset, null, page) ? page : pages[index >>> PAGE_BITS];
    }

    private static void tell(Actor actor) {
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

    /** Keeps pages of half the budget. Small arrays go last, as programs share more of those. */
    private static void trim(Actor actor) {
        long room = BUDGET / 2;
        long left = keep(Page[].class, keep(Page.class, room));
        LOCK.lock();
        bytes += room - Math.max(left, 0);
        LOCK.state = 0;
        if (left < 0) {
            actor.quiet++;
            try {
                Loading.unchecked("so many array elements were in use that some earlier accesses were forgotten");
            } finally {
                actor.quiet--;
            }
        }
    }

    /** Drops the arrays' pages of this form that find no room. Returns the room that is left, or -1. */
    private static long keep(Class<?> form, long room) {
        long left = room;
        for (WeakTable part : WeakTable.PARTS) {
            for (Shadow shadow : part.shadows) {
                Object pages = shadow == null ? null : shadow.extra;
                if (!form.isInstance(pages)) {
                    continue;
                }
                Object object = shadow.get();
                if (object != null && !object.getClass().isArray()) {
                    continue;
                } else if (object != null && left >= 0) {
                    left = Math.max(-1, left - bytesOf(pages));
                }
                if (object == null || left < 0) {
                    shadow.extra = null;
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
