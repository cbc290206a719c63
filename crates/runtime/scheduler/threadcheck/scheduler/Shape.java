package threadcheck.scheduler;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import threadcheck.vm.Memory;

/** Where the state of an object or a class lies, as far as {@link StaticState} restores it. */
final class Shape {
    /**
     * The JDK's classes that are plain data. All others belong to the JVM, or to something that outlives a schedule.
     */
    private static final String[] DATA = {
        "java.io.ByteArray", "java.io.CharArray", "java.io.String", "java.lang.AbstractStringBuilder",
        "java.lang.StringBu", "java.nio.Buffer", "java.nio.ByteBuffer", "java.nio.CharBuffer", "java.nio.Heap",
        "java.text.", "java.util.", "threadcheck.runtime.",
    };
    private static final String[] NOT_DATA = {
        "java.util.Currency", "java.util.Locale", "java.util.PropertyResourceBundle", "java.util.ResourceBundle",
        "java.util.ServiceLoader", "java.util.jar.", "java.util.logging.", "java.util.prefs.",
        "java.util.regex.Pattern", "java.util.zip.",
    };

    int[] references = {};
    /** The offsets of primitives, and their sizes in bytes. A {@code char} or a {@code short} counts as two bytes. */
    int[] numbers = {};
    int[] sizes = {};
    /** The offsets of the fields that are neither final nor volatile. */
    int[] changing = {};
    /** Whether any of its fields can change. */
    boolean hasState;

    private Shape() {}

    static Shape ofStatics(Class<?> type) throws ReflectiveOperationException {
        Shape shape = new Shape();
        shape.addFields(type, true);
        return shape;
    }

    static Shape ofInstances(Class<?> type) throws ReflectiveOperationException {
        Shape shape = new Shape();
        for (Class<?> next = type; next != null && (next != type || isData(type)); next = next.getSuperclass()) {
            if (isData(next)) {
                shape.addFields(next, false);
            }
        }
        return shape;
    }

    private static boolean isData(Class<?> type) {
        String name = type.getName();
        int lambda = name.indexOf("$$Lambda");
        Role role = Sites.roleOf(lambda < 0 ? name : name.substring(0, lambda));
        return role == Role.JDK ? startsWithAny(name, DATA) && !startsWithAny(name, NOT_DATA) : role.isReset();
    }

    private static boolean startsWithAny(String name, String[] starts) {
        for (String start : starts) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private void addFields(Class<?> type, boolean areStatic) throws ReflectiveOperationException {
        for (Field field : Memory.unfilteredFields(type)) {
            // The JVM needs the numbers of threads to differ. JaCoCo's probes add up over all schedules.
            boolean isLeft = field.getName().equals("threadSeqNumber") || field.getName().startsWith("$jacoco")
                    || field.getName().startsWith(Memory.ADDED_FIELDS);
            if (Modifier.isStatic(field.getModifiers()) != areStatic || isLeft) {
                continue;
            }
            hasState |= !Modifier.isFinal(field.getModifiers());
            int offset = (int) Memory.offset(field);
            if ((field.getModifiers() & (Modifier.FINAL | Modifier.VOLATILE)) == 0) {
                changing = with(changing, offset);
            }
            Class<?> of = field.getType();
            if (!of.isPrimitive()) {
                references = with(references, offset);
            } else if (of == char.class || of == short.class) {
                numbers = with(with(numbers, offset), offset + 1);
                sizes = with(with(sizes, 1), 1);
            } else {
                numbers = with(numbers, offset);
                sizes = with(sizes, of == long.class || of == double.class ? 8 : of == int.class || of == float.class
                        ? 4 : 1);
            }
        }
    }

    private static int[] with(int[] list, int more) {
        int[] longer = Arrays.copyOf(list, list.length + 1);
        longer[list.length] = more;
        return longer;
    }

    long number(Object base, int at) {
        if (sizes[at] == Long.BYTES) {
            return Memory.getLong(base, numbers[at]);
        }
        return sizes[at] == Integer.BYTES ? Memory.getInt(base, numbers[at]) : Memory.getByte(base, numbers[at]);
    }

    void setNumber(Object base, int at, long value) {
        if (sizes[at] == Long.BYTES) {
            Memory.putLong(base, numbers[at], value);
        } else if (sizes[at] == Integer.BYTES) {
            Memory.putInt(base, numbers[at], (int) value);
        } else {
            Memory.putByte(base, numbers[at], (byte) value);
        }
    }
}
