package threadcheck.events;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.vm.annotation.ForceInline;

/** The JDK's {@code Unsafe}, whose class and method names depend on the version. Its use here is no event. */
final class Memory {
    /** The offset of a field that is not there. */
    static final int ABSENT = 0;

    private static final String VERSION = System.getProperty("java.specification.version");
    private static final boolean IS_JAVA_8 = VERSION.equals("1.8");
    private static final boolean SAYS_REFERENCE = !IS_JAVA_8 && Integer.parseInt(VERSION) >= 12;
    private static final sun.misc.Unsafe OLD = IS_JAVA_8 ? sun.misc.Unsafe.getUnsafe() : null;
    private static final jdk.internal.misc.Unsafe NEW = IS_JAVA_8 ? null : jdk.internal.misc.Unsafe.getUnsafe();

    static final long FIRST_LONG = constant("ARRAY_LONG_BASE_OFFSET");
    static final long FIRST_REFERENCE = constant("ARRAY_OBJECT_BASE_OFFSET");
    static final long REFERENCE_SIZE = constant("ARRAY_OBJECT_INDEX_SCALE");

    private Memory() {}

    private static long constant(String name) {
        try {
            Object unsafe = IS_JAVA_8 ? (Object) OLD : (Object) NEW;
            return ((Number) unsafe.getClass().getField(name).get(null)).longValue();
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    @ForceInline
    static long getLong(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getLong(base, offset) : NEW.getLong(base, offset);
    }

    @ForceInline
    static void putLong(Object base, long offset, long value) {
        if (IS_JAVA_8) {
            OLD.putLong(base, offset, value);
        } else {
            NEW.putLong(base, offset, value);
        }
    }

    static int getInt(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getInt(base, offset) : NEW.getInt(base, offset);
    }

    static boolean getBoolean(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getBoolean(base, offset) : NEW.getBoolean(base, offset);
    }

    @ForceInline
    static Object getReference(Object base, long offset) {
        if (SAYS_REFERENCE) {
            return NEW.getReference(base, offset);
        }
        return IS_JAVA_8 ? OLD.getObject(base, offset) : NEW.getObject(base, offset);
    }

    static boolean swapReference(Object base, long offset, Object expected, Object value) {
        if (SAYS_REFERENCE) {
            return NEW.compareAndSetReference(base, offset, expected, value);
        }
        return IS_JAVA_8
                ? OLD.compareAndSwapObject(base, offset, expected, value)
                : NEW.compareAndSetObject(base, offset, expected, value);
    }

    static boolean swapInt(Object base, long offset, int expected, int value) {
        return IS_JAVA_8
                ? OLD.compareAndSwapInt(base, offset, expected, value)
                : NEW.compareAndSetInt(base, offset, expected, value);
    }

    /** For a field that {@code type} declares itself. A static field lies in the object of its class. */
    static int offset(Class<?> type, String name) {
        if (!IS_JAVA_8) {
            try {
                // Reflection would load the type of every field.
                return (int) NEW.objectFieldOffset(type, name);
            } catch (InternalError | NoSuchMethodError notFound) {
                if (name.startsWith(Layout.PREFIX)) {
                    return ABSENT;
                }
            }
        }
        try {
            for (Field field : IS_JAVA_8 ? unfilteredFields(type) : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return (int) offset(field);
                }
            }
        } catch (ReflectiveOperationException | LinkageError | SecurityException unreadable) {
            // The class stays unchecked, as it does if it lacks the field.
        }
        return ABSENT;
    }

    private static long offset(Field field) {
        if (Modifier.isStatic(field.getModifiers())) {
            return IS_JAVA_8 ? OLD.staticFieldOffset(field) : NEW.staticFieldOffset(field);
        }
        return IS_JAVA_8 ? OLD.objectFieldOffset(field) : NEW.objectFieldOffset(field);
    }

    private static Field[] unfilteredFields(Class<?> type) throws ReflectiveOperationException {
        Method declared = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
        declared.setAccessible(true);
        try {
            return (Field[]) declared.invoke(type, false);
        } catch (InvocationTargetException failed) {
            if (failed.getCause() instanceof VirtualMachineError) {
                throw (VirtualMachineError) failed.getCause();
            }
            throw failed;
        }
    }
}
