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
    public native byte getByte(Object base, long offset);
    public native void putByte(Object base, long offset, byte value);
    public native void putInt(Object base, long offset, int value);
    public native void putObject(Object base, long offset, Object value);
    public native void park(boolean isAbsolute, long time);
    public native void unpark(Object thread);
    public native boolean shouldBeInitialized(Class<?> type);
    public native boolean compareAndSwapLong(Object base, long offset, long expected, long value);
    public native long objectFieldOffset(Field field);
    public native long staticFieldOffset(Field field);
}
