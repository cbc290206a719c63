package jdk.internal.misc;

import java.lang.reflect.Field;

/** Only for compiling against. */
public abstract class Unsafe {
    public static native Unsafe getUnsafe();
    public native long getLong(Object base, long offset);
    public native void putLong(Object base, long offset, long value);
    public native int getInt(Object base, long offset);
    public native boolean getBoolean(Object base, long offset);
    public native Object getObject(Object base, long offset);
    public native Object getReference(Object base, long offset);
    public native boolean compareAndSetObject(Object base, long offset, Object expected, Object value);
    public native boolean compareAndSetReference(Object base, long offset, Object expected, Object value);
    public native boolean compareAndSetInt(Object base, long offset, int expected, int value);
    public native long objectFieldOffset(Class<?> type, String name);
    public native long objectFieldOffset(Field field);
    public native long staticFieldOffset(Field field);
}
