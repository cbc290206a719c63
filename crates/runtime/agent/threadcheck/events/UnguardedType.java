package threadcheck.events;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import threadcheck.vm.Memory;

/** A class of the JDK's that is not safe for threads, or a view or an iterator of one. */
final class UnguardedType {
    static final int NO_SIZE = -1;

    private static final List<String> CLASSES = Arrays.asList(
            "java.lang.StringBuilder", "java.security.MessageDigest$Delegate",
            "java.security.MessageDigest$Delegate$CloneableDelegate", "java.text.DecimalFormat",
            "java.text.SimpleDateFormat", "java.util.ArrayDeque", "java.util.ArrayList", "java.util.BitSet",
            "java.util.EnumMap", "java.util.GregorianCalendar", "java.util.HashMap", "java.util.HashSet",
            "java.util.IdentityHashMap", "java.util.LinkedHashMap", "java.util.LinkedHashSet", "java.util.LinkedList",
            "java.util.PriorityQueue", "java.util.RegularEnumSet", "java.util.TreeMap", "java.util.TreeSet",
            "java.util.WeakHashMap", "java.util.regex.Matcher");

    /** The offset of the field with the object that holds its data, if that is another. */
    final int backing;
    private final int size;
    /** Those of an {@code ArrayDeque}. */
    private final int head;
    private final int tail;

    private UnguardedType(Class<?> type, int backing) {
        this.backing = backing;
        size = inherited(type, "size");
        head = type == ArrayDeque.class ? Memory.offset(type, "head") : Memory.ABSENT;
        tail = type == ArrayDeque.class ? Memory.offset(type, "tail") : Memory.ABSENT;
    }

    /** Null if the class may be safe for threads, as is a subclass that has methods of its own. */
    static UnguardedType of(Class<?> type, UnguardedType above) {
        if (type.getClassLoader() == null) {
            return ofJdk(type);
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

    private static UnguardedType ofJdk(Class<?> type) {
        String name = type.getName();
        if (CLASSES.contains(name)) {
            String backing = HashSet.class.isAssignableFrom(type) ? "map" : type == TreeSet.class ? "m" : null;
            return new UnguardedType(type, backing == null ? Memory.ABSENT : inherited(type, backing));
        }
        int backing = Memory.ABSENT;
        if (name.startsWith("java.util.Collections$Unmodifiable") && name.indexOf('$') == name.lastIndexOf('$')) {
            backing = inherited(type, name.endsWith("Map") ? "m" : "c");
        } else if (name.indexOf('$') > 0 && CLASSES.contains(name.substring(0, name.indexOf('$')))) {
            backing = inherited(type, "this$0");
        }
        return backing == Memory.ABSENT ? null : new UnguardedType(type, backing);
    }

    private static int inherited(Class<?> type, String field) {
        int offset = Memory.ABSENT;
        for (Class<?> next = type; next != null && offset == Memory.ABSENT; next = next.getSuperclass()) {
            offset = Memory.offset(next, field);
        }
        return offset;
    }

    /** A number that changes when the size does, or {@link #NO_SIZE}. Calling {@code size} could run a mock's code. */
    int sizeOf(Object object) {
        if (tail != Memory.ABSENT) {
            return Memory.getInt(object, tail) - Memory.getInt(object, head) & Integer.MAX_VALUE;
        }
        return size == Memory.ABSENT ? NO_SIZE : Memory.getInt(object, size);
    }
}
