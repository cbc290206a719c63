package threadcheck.events;

import java.util.LinkedHashMap;
import jdk.internal.vm.annotation.DontInline;
import threadcheck.vm.Memory;

/**
 * The hooks at own code's calls on the JDK's objects that are not safe for threads. Such an object, with its
 * views and iterators, counts as one variable, which a call reads or writes.
 */
public final class Unguarded {
    private static final int ACCESS_ORDER = Memory.offset(LinkedHashMap.class, "accessOrder");

    private Unguarded() {}

    /** The object that holds the data. Null if that may be safe for threads. */
    private static Object dataOf(Object object, Actor actor) {
        Object data = actor.quiet == 0 ? object : null;
        while (data != null) {
            UnguardedType type = Layout.of(data.getClass()).unguarded;
            if (type == null || type.backing == Memory.ABSENT) {
                return type == null ? null : data;
            }
            data = Memory.getReference(data, type.backing);
        }
        return null;
    }

    /** Null if the call is not in the sample. */
    private static Page page(Object data, Actor actor, int site) {
        Shadow shadow = data == null ? null : WeakTable.find(data);
        Object known = shadow == null ? null : shadow.extra;
        if (known != null || data == null || !Pages.isWanted(actor, site)) {
            return (Page) known;
        }
        return (Page) WeakTable.of(data).setExtra(Pages.add(1, actor, site));
    }

    /** Before a call that only reads. */
    @DontInline
    public static void reads(Object object, Actor actor, int site) {
        Page page = page(dataOf(object, actor), actor, site);
        if (page != null) {
            page.read(0, actor, site, object);
        }
    }

    /** Before a call that writes. */
    @DontInline
    public static void changes(Object object, Actor actor, int site) {
        Page page = page(dataOf(object, actor), actor, site);
        if (page != null) {
            page.write(0, actor, site, object);
        }
    }

    /** Before a map's {@code get}, which writes if the map is in the order of access. */
    @DontInline
    public static void looksUp(Object map, Actor actor, int site) {
        if (map instanceof LinkedHashMap && Memory.getBoolean(map, ACCESS_ORDER)) {
            changes(map, actor, site);
        } else {
            reads(map, actor, site);
        }
    }

    /** Before a call that writes only if it finds something to add or remove. */
    @DontInline
    public static int mayResize(Object collection, Actor actor, int site) {
        Object data = dataOf(collection, actor);
        if (page(data, actor, site) == null) {
            return UnguardedType.NO_SIZE;
        }
        int size = sizeOf(data);
        if (size == UnguardedType.NO_SIZE) {
            changes(collection, actor, site);
        }
        return size;
    }

    /** After that call. */
    @DontInline
    public static void mayHaveResized(Object collection, int size, Actor actor, int site) {
        if (size == UnguardedType.NO_SIZE) {
            return;
        } else if (size == sizeOf(dataOf(collection, actor))) {
            reads(collection, actor, site);
        } else {
            changes(collection, actor, site);
        }
    }

    private static int sizeOf(Object data) {
        return data == null ? UnguardedType.NO_SIZE : Layout.of(data.getClass()).unguarded.sizeOf(data);
    }
}
