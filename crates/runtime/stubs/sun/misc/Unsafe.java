package sun.misc;

import java.lang.reflect.Field;

/** Only for compiling against. */
public abstract class Unsafe {
    public static native Unsafe getUnsafe();
    public native long getLong(Object base, long offset);
    public native void putLong(Object base, long offset, long value);
    public native int getInt(Object base, long offset);
    public native boolean getBoolean(Object base, long offset);
    public native Object getObject(Object base, long offset);
    public native boolean compareAndSwapObject(Object base, long offset, Object expected, Object value);
    public native boolean compareAndSwapInt(Object base, long offset, int expected, int value);
    public native long objectFieldOffset(Field field);
    public native long staticFieldOffset(Field field);
}
