package threadcheck.vm;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import jdk.internal.vm.annotation.ForceInline;

/** The JDK's {@code Unsafe}, whose class and method names depend on the version. Its use here is no event. */
public final class Memory {
    /** The offset of a field that is not there. */
    public static final int ABSENT = 0;
    /** How the names of the fields start that a class gains for the race detector. */
    public static final String ADDED_FIELDS = "threadcheck$";

    private static final String VERSION = System.getProperty("java.specification.version");
    private static final boolean IS_JAVA_8 = VERSION.equals("1.8");
    private static final boolean SAYS_REFERENCE = !IS_JAVA_8 && Integer.parseInt(VERSION) >= 12;
    private static final sun.misc.Unsafe OLD = IS_JAVA_8 ? sun.misc.Unsafe.getUnsafe() : null;
    private static final jdk.internal.misc.Unsafe NEW = IS_JAVA_8 ? null : jdk.internal.misc.Unsafe.getUnsafe();

    public static final long FIRST_LONG = constant("ARRAY_LONG_BASE_OFFSET");
    public static final long FIRST_REFERENCE = constant("ARRAY_OBJECT_BASE_OFFSET");
    public static final long REFERENCE_SIZE = constant("ARRAY_OBJECT_INDEX_SCALE");

    private Memory() {}

    /** One of the constants of {@code Unsafe}, such as {@code ARRAY_INT_BASE_OFFSET}. */
    public static long constant(String name) {
        try {
            Object unsafe = IS_JAVA_8 ? (Object) OLD : (Object) NEW;
            return ((Number) unsafe.getClass().getField(name).get(null)).longValue();
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException(missing);
        }
    }

    @ForceInline
    public static long getLong(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getLong(base, offset) : NEW.getLong(base, offset);
    }

    @ForceInline
    public static void putLong(Object base, long offset, long value) {
        if (IS_JAVA_8) {
            OLD.putLong(base, offset, value);
        } else {
            NEW.putLong(base, offset, value);
        }
    }

    public static int getInt(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getInt(base, offset) : NEW.getInt(base, offset);
    }

    public static byte getByte(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getByte(base, offset) : NEW.getByte(base, offset);
    }

    public static void putByte(Object base, long offset, byte value) {
        if (IS_JAVA_8) {
            OLD.putByte(base, offset, value);
        } else {
            NEW.putByte(base, offset, value);
        }
    }

    public static void putInt(Object base, long offset, int value) {
        if (IS_JAVA_8) {
            OLD.putInt(base, offset, value);
        } else {
            NEW.putInt(base, offset, value);
        }
    }

    public static boolean getBoolean(Object base, long offset) {
        return IS_JAVA_8 ? OLD.getBoolean(base, offset) : NEW.getBoolean(base, offset);
    }

    @ForceInline
    public static Object getReference(Object base, long offset) {
        if (SAYS_REFERENCE) {
            return NEW.getReference(base, offset);
        }
        return IS_JAVA_8 ? OLD.getObject(base, offset) : NEW.getObject(base, offset);
    }

    public static void putReference(Object base, long offset, Object value) {
        if (SAYS_REFERENCE) {
            NEW.putReference(base, offset, value);
        } else if (IS_JAVA_8) {
            OLD.putObject(base, offset, value);
        } else {
            NEW.putObject(base, offset, value);
        }
    }

    public static boolean swapReference(Object base, long offset, Object expected, Object value) {
        if (SAYS_REFERENCE) {
            return NEW.compareAndSetReference(base, offset, expected, value);
        }
        return IS_JAVA_8
                ? OLD.compareAndSwapObject(base, offset, expected, value)
                : NEW.compareAndSetObject(base, offset, expected, value);
    }

    public static boolean swapInt(Object base, long offset, int expected, int value) {
        return IS_JAVA_8
                ? OLD.compareAndSwapInt(base, offset, expected, value)
                : NEW.compareAndSetInt(base, offset, expected, value);
    }

    public static boolean swapLong(Object base, long offset, long expected, long value) {
        return IS_JAVA_8
                ? OLD.compareAndSwapLong(base, offset, expected, value)
                : NEW.compareAndSetLong(base, offset, expected, value);
    }

    public static void park(boolean isAbsolute, long time) {
        if (IS_JAVA_8) {
            OLD.park(isAbsolute, time);
        } else {
            NEW.park(isAbsolute, time);
        }
    }

    public static void unpark(Object thread) {
        if (IS_JAVA_8) {
            OLD.unpark(thread);
        } else {
            NEW.unpark(thread);
        }
    }

    public static boolean isInitialised(Class<?> type) {
        return !(IS_JAVA_8 ? OLD.shouldBeInitialized(type) : NEW.shouldBeInitialized(type));
    }

    /** For a field that {@code type} declares itself. A static field lies in the object of its class. */
    public static int offset(Class<?> type, String name) {
        if (!IS_JAVA_8) {
            try {
                // Reflection would load the type of every field.
                return (int) NEW.objectFieldOffset(type, name);
            } catch (InternalError | NoSuchMethodError notFound) {
                if (name.startsWith(ADDED_FIELDS)) {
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

    public static long offset(Field field) {
        if (Modifier.isStatic(field.getModifiers())) {
            return IS_JAVA_8 ? OLD.staticFieldOffset(field) : NEW.staticFieldOffset(field);
        }
        return IS_JAVA_8 ? OLD.objectFieldOffset(field) : NEW.objectFieldOffset(field);
    }

    /** Reflection hides some fields of the JDK. From Java 9 on, only {@code java.base} may call this. */
    public static Field[] unfilteredFields(Class<?> type) throws ReflectiveOperationException {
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
