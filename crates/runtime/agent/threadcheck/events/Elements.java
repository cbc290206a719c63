package threadcheck.events;

import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * The hooks that follow an access to an array's element. The words of 64 elements make a {@link Page},
 * which is added when own code first uses one of them.
 */
public final class Elements {
    private static final int PAGE_BITS = 6;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    private static final int IN_PAGE = PAGE_SIZE - 1;

    private Elements() {}

    /** In own code. */
    @DontInline
    public static void read(Object array, int index, Actor actor, int site) {
        Page page = page(array, index, actor, site);
        if (page != null) {
            page.read(index & IN_PAGE, actor, site, array);
        }
    }

    /** In own code. */
    @DontInline
    public static void wrote(Object array, int index, Actor actor, int site) {
        Page page = page(array, index, actor, site);
        if (page != null) {
            page.write(index & IN_PAGE, actor, site, array);
        }
    }

    /** A library's access adds no page. */
    @DontInline
    public static void usedInLibrary(Object array, int index, Actor actor, int site) {
        Page page = findPage(WeakTable.find(array), index);
        if (page != null && Sites.get(site).writes) {
            page.write(index & IN_PAGE, actor, site, array);
        } else if (page != null) {
            page.read(index & IN_PAGE, actor, site, array);
        }
    }

    /** After {@code System.arraycopy}. */
    @DontInline
    public static void copied(Object from, int start, Object to, int toStart, int length, Actor actor, int site) {
        useRange(from, start, start + length - 1, false, actor, site);
        useRange(to, toStart, toStart + length - 1, true, actor, site);
    }

    /** After {@code Arrays.fill}. */
    @DontInline
    public static void filled(Object array, Actor actor, int site) {
        useRange(array, 0, Array.getLength(array) - 1, true, actor, site);
    }

    /** Between its two ends, a range is checked only in the pages that are there already. */
    private static void useRange(Object array, int first, int last, boolean writes, Actor actor, int site) {
        if (last < first || actor.quiet != 0) {
            return;
        }
        page(array, first, actor, site);
        page(array, last, actor, site);
        Shadow shadow = WeakTable.find(array);
        for (int from = first; shadow != null && from <= last && from >= 0; from = (from | IN_PAGE) + 1) {
            Page page = findPage(shadow, from);
            int end = page == null ? -1 : Math.min(last, from | IN_PAGE) & IN_PAGE;
            for (int index = from & IN_PAGE; index <= end; index++) {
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
        Object pages = shadow == null ? null : shadow.extra;
        return pages instanceof Page[] ? ((Page[]) pages)[index >>> PAGE_BITS] : (Page) pages;
    }

    /** Null if the access is not in the sample. */
    @ForceInline
    private static Page page(Object array, int index, Actor actor, int site) {
        Page page = findPage(WeakTable.find(array), index);
        return page == null && Pages.isWanted(actor, site) ? addPage(array, index, actor, site) : page;
    }

    @DontInline
    private static Page addPage(Object array, int index, Actor actor, int site) {
        Shadow shadow = WeakTable.of(array);
        int length = Array.getLength(array);
        Page page = Pages.add(Math.min(PAGE_SIZE, length - (index & ~IN_PAGE)), actor, site);
        if (length <= PAGE_SIZE) {
            return (Page) shadow.setExtra(page);
        }
        Object known = shadow.extra;
        Page[] pages = (Page[]) (known != null ? known : shadow.setExtra(new Page[(length - 1 >>> PAGE_BITS) + 1]));
        long offset = Memory.FIRST_REFERENCE + Memory.REFERENCE_SIZE * (index >>> PAGE_BITS);
        return Memory.swapReference(pages, offset, null, page) ? page : pages[index >>> PAGE_BITS];
    }
}
