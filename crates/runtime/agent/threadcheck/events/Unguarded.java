package threadcheck.events;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;

/**
 * The hooks at own code's calls on the JDK's objects that are not safe for threads. Such an object counts
 * as one variable, which a call reads or writes.
 */
public final class Unguarded {
    private static final int NO_SIZE = -1;
    private static final int ACCESS_ORDER = Memory.offset(LinkedHashMap.class, "accessOrder");
    private static final List<String> SIZED = Arrays.asList(
            "java.util.ArrayDeque", "java.util.ArrayList", "java.util.EnumMap", "java.util.HashMap",
            "java.util.HashSet", "java.util.IdentityHashMap", "java.util.LinkedHashMap", "java.util.LinkedHashSet",
            "java.util.LinkedList", "java.util.PriorityQueue", "java.util.RegularEnumSet", "java.util.TreeMap");
    private static final List<String> OTHERS = Arrays.asList(
            "java.lang.StringBuilder", "java.security.MessageDigest$Delegate",
            "java.security.MessageDigest$Delegate$CloneableDelegate", "java.text.DecimalFormat",
            "java.text.SimpleDateFormat", "java.util.BitSet", "java.util.GregorianCalendar", "java.util.TreeSet",
            "java.util.WeakHashMap", "java.util.regex.Matcher");

    enum Kind {
        /** Its {@code size} only reads a field, and so can show whether a call has changed it. */
        SIZED,
        OTHER,
    }

    private Unguarded() {}

    /** Null if the class may be safe for threads, as is a subclass that has methods of its own. */
    static Kind kindOf(Class<?> type, Kind above) {
        if (type.getClassLoader() == null) {
            return SIZED.contains(type.getName()) ? Kind.SIZED : OTHERS.contains(type.getName()) ? Kind.OTHER : null;
        }
        try {
            for (Method method : above == null ? new Method[0] : type.getDeclaredMethods()) {
                if (!method.getName().equals("removeEldestEntry") && !method.isSynthetic()) {
                    return null;
                }
            }
            return above;
        } catch (LinkageError | SecurityException unreadable) {
            return null;
        }
    }

    private static Kind kindOf(Object object, Actor actor) {
        return object == null || actor.quiet != 0 ? null : Layout.of(object.getClass()).unguarded;
    }

    /** Null if the object may be safe for threads, or the call is not in the sample. */
    private static Page page(Object object, Actor actor, int site) {
        Shadow shadow = object == null ? null : WeakTable.find(object);
        Object known = shadow == null ? null : shadow.extra;
        if (known instanceof Page) {
            return (Page) known;
        } else if (!Pages.isWanted(actor, site) || kindOf(object, actor) == null) {
            return null;
        }
        return (Page) WeakTable.of(object).setExtra(Pages.add(1, actor, site));
    }

    /** Before a call that only reads. */
    @DontInline
    public static void reads(Object object, Actor actor, int site) {
        Page page = page(object, actor, site);
        if (page != null) {
            page.read(0, actor, site, object);
        }
    }

    /** Before a call that writes. */
    @DontInline
    public static void changes(Object object, Actor actor, int site) {
        Page page = page(object, actor, site);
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
        Kind kind = page(collection, actor, site) == null ? null : kindOf(collection, actor);
        if (kind == Kind.OTHER) {
            changes(collection, actor, site);
        }
        return kind == Kind.SIZED ? sizeOf(collection) : NO_SIZE;
    }

    /** After that call. */
    @DontInline
    public static void mayHaveResized(Object collection, int size, Actor actor, int site) {
        if (size == NO_SIZE) {
            return;
        } else if (size == sizeOf(collection)) {
            reads(collection, actor, site);
        } else {
            changes(collection, actor, site);
        }
    }

    private static int sizeOf(Object collection) {
        return collection instanceof Map ? ((Map<?, ?>) collection).size() : ((Collection<?>) collection).size();
    }
}
