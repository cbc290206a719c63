package threadcheck.scheduler;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import threadcheck.vm.Memory;

/**
 * All that static fields lead to, as their initialisers left it. It is written back after each schedule. That covers
 * the program's classes, and those of the JDK's that hold a setting, a counter or a pool.
 */
final class StaticState {
    /** The table of hooks names these too, for those that are initialised later. */
    private static final String[] JDK_CLASSES = {
        "java.lang.ApplicationShutdownHooks", "java.lang.System", "java.lang.Thread",
        "java.lang.Thread$ThreadNumbering",
        "java.util.Collections", "java.util.Locale", "java.util.TimeZone",
        "java.util.concurrent.Executors$DefaultThreadFactory",
        "java.util.concurrent.ForkJoinPool",
    };

    /** What it means if an initialiser changes an object. */
    private enum Owner {
        PROGRAM,
        /** The system properties. */
        SETTINGS,
        /** Counters for names and lazy defaults, whose values do not matter. */
        JDK,
    }

    /** One object or array, or the static fields of one class. */
    static final class Entry {
        private final Object base;
        /** Null for an array. */
        private final Shape shape;
        private final Owner owner;
        private Object saved;

        private Entry(Object base, Shape shape, Owner owner) {
            this.base = base;
            this.shape = shape;
            this.owner = owner;
            saved = values();
        }

        /** A copy of an array. For any other it is the references, and then an array of the numbers. */
        private Object values() {
            if (shape == null) {
                Object copy = Array.newInstance(base.getClass().getComponentType(), Array.getLength(base));
                System.arraycopy(base, 0, copy, 0, Array.getLength(base));
                return copy;
            }
            Object[] values = new Object[shape.references.length + 1];
            long[] numbers = new long[shape.numbers.length];
            for (int at = 0; at < shape.references.length; at++) {
                values[at] = Memory.getReference(base, shape.references[at]);
            }
            for (int at = 0; at < numbers.length; at++) {
                numbers[at] = shape.number(base, at);
            }
            values[shape.references.length] = numbers;
            return values;
        }

        private boolean has(Object values) {
            if (!(values instanceof Object[])) {
                return Objects.deepEquals(base, values);
            }
            Object[] references = (Object[]) values;
            for (int at = 0; at < (shape == null ? references.length : shape.references.length); at++) {
                if (references[at] != (shape == null
                        ? ((Object[]) base)[at] : Memory.getReference(base, shape.references[at]))) {
                    return false;
                }
            }
            for (int at = 0; shape != null && at < shape.numbers.length; at++) {
                if (((long[]) references[shape.references.length])[at] != shape.number(base, at)) {
                    return false;
                }
            }
            return true;
        }

        private void restore() {
            if (shape == null) {
                System.arraycopy(saved, 0, base, 0, Array.getLength(base));
                return;
            }
            Object[] values = (Object[]) saved;
            for (int at = 0; at < shape.references.length; at++) {
                Memory.putReference(base, shape.references[at], values[at]);
            }
            for (int at = 0; at < shape.numbers.length; at++) {
                shape.setNumber(base, at, ((long[]) values[shape.references.length])[at]);
            }
        }
    }

    /** Those that can change. */
    private static final List<Entry> ENTRIES = new ArrayList<>();
    /** For each object that has been reached, the class from which that was. */
    private static final Map<Object, Class<?>> SEEN = new IdentityHashMap<>();
    private static final Map<Class<?>, Entry> CLASSES = new IdentityHashMap<>();
    /** The classes whose static fields lead to an object that can change. */
    private static final Map<Class<?>, Class<?>> STATEFUL = new IdentityHashMap<>();
    private static final Map<Class<?>, Shape> SHAPES = new IdentityHashMap<>();

    private StaticState() {}

    static void addJdk() {
        for (String name : JDK_CLASSES) {
            try {
                Class<?> type = Class.forName(name, false, null);
                if (Memory.isInitialised(type)) {
                    addClass(type, type == System.class ? Owner.SETTINGS : Owner.JDK);
                }
            } catch (ClassNotFoundException inOtherVersions) {
                // Then it has no state.
            }
        }
    }

    static void addJdkClass(Class<?> type) {
        addClass(type, Owner.JDK);
    }

    static void addObject(Object root) {
        Deque<Object> open = new ArrayDeque<>();
        open.add(root);
        follow(open, root.getClass(), Owner.JDK);
    }

    /** Returns false if their state cannot be restored. */
    static boolean addClasses(List<Class<?>> types) {
        boolean isWhole = true;
        for (Class<?> type : types) {
            isWhole &= addClass(type, Owner.PROGRAM);
        }
        return isWhole;
    }

    private static boolean addClass(Class<?> type, Owner owner) {
        Deque<Object> open = new ArrayDeque<>();
        try {
            Entry entry = new Entry(type, Shape.ofStatics(type), owner);
            CLASSES.put(type, entry);
            ENTRIES.add(entry);
            addReferences(entry, open);
        } catch (ReflectiveOperationException | LinkageError unreadable) {
            return false;
        }
        return follow(open, type, owner);
    }

    private static void addReferences(Entry entry, Deque<Object> open) {
        if (entry.saved instanceof Object[]) {
            Object[] values = (Object[]) entry.saved;
            for (int at = 0; at < values.length - (entry.shape == null ? 0 : 1); at++) {
                if (values[at] != null && !(values[at] instanceof String)) {
                    open.add(values[at]);
                }
            }
        }
    }

    private static boolean follow(Deque<Object> open, Class<?> root, Owner owner) {
        boolean isWhole = true;
        int reached = 0;
        for (Object object = open.poll(); object != null; object = open.poll()) {
            // The map below would otherwise give it a random hash code.
            Identities.ofStatic(object, root, reached++);
            Class<?> earlier = SEEN.get(object);
            if (earlier != null) {
                if (STATEFUL.containsKey(earlier) && Sites.roleOf(earlier.getName()) == Role.OWN) {
                    STATEFUL.put(root, root);
                }
                continue;
            }
            SEEN.put(object, root);
            // A thread runs only once.
            isWhole &= !(object instanceof Thread);
            Object referent = object instanceof Reference ? ((Reference<?>) object).get() : null;
            if (referent != null) {
                open.add(referent);
            }
            try {
                Entry entry = new Entry(object, object.getClass().isArray() ? null : shapeOf(object.getClass()), owner);
                if (entry.shape == null ? Array.getLength(object) > 0 : entry.shape.hasState) {
                    ENTRIES.add(entry);
                    // An enum's array of its constants is only ever copied.
                    if (!(root.isEnum() && object instanceof Enum<?>[])) {
                        STATEFUL.put(root, root);
                    }
                }
                addReferences(entry, open);
            } catch (ReflectiveOperationException | LinkageError unreadable) {
                isWhole = false;
            }
        }
        return isWhole;
    }

    private static Shape shapeOf(Class<?> type) throws ReflectiveOperationException {
        Shape shape = SHAPES.get(type);
        if (shape == null) {
            shape = Shape.ofInstances(type);
            SHAPES.put(type, shape);
        }
        return shape;
    }

    static boolean holdsState(Class<?> type) {
        return STATEFUL.containsKey(type);
    }

    static boolean hasChanged(Class<?> type) {
        Entry entry = CLASSES.get(type);
        return entry != null && !entry.has(entry.saved);
    }

    /** What the schedule has changed so far, with its values now. */
    static Map<Entry, Object> changed() {
        Map<Entry, Object> changed = new IdentityHashMap<>();
        for (int at = 0; at < ENTRIES.size(); at++) {
            Entry entry = ENTRIES.get(at);
            if (!entry.has(entry.saved)) {
                changed.put(entry, entry.values());
            }
        }
        return changed;
    }

    /**
     * An initialiser has ended, which may have entered its class in a registry. Each later schedule starts with that.
     * Returns false if that would be wrong: own code could tell, or the schedule had changed the same object.
     */
    static boolean absorb(Map<Entry, Object> changedBefore, boolean isOwn) {
        boolean isRight = true;
        for (int at = ENTRIES.size() - 1; at >= 0; at--) {
            Entry entry = ENTRIES.get(at);
            Object before = changedBefore.isEmpty() ? null : changedBefore.get(entry);
            if (entry.owner == Owner.JDK || entry.has(before == null ? entry.saved : before)) {
                continue;
            } else if (before != null || isOwn && entry.owner == Owner.PROGRAM) {
                isRight = false;
            } else {
                Deque<Object> open = new ArrayDeque<>();
                entry.saved = entry.values();
                addReferences(entry, open);
                isRight &= follow(open, StaticState.class, entry.owner);
            }
        }
        return isRight;
    }

    static void restore() {
        for (int at = 0; at < ENTRIES.size(); at++) {
            Entry entry = ENTRIES.get(at);
            if (entry.shape == null && !(entry.saved instanceof Object[]) || !entry.has(entry.saved)) {
                entry.restore();
            }
        }
    }

    /** Null if the type of one of its fields is missing. */
    static Shape shapeIfKnown(Class<?> type) {
        try {
            return shapeOf(type);
        } catch (ReflectiveOperationException | LinkageError unreadable) {
            return null;
        }
    }
}
