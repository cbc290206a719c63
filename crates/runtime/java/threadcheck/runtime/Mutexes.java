package threadcheck.runtime;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Iterator;

/**
 * The lock of each {@code Collections.synchronized…} wrapper, view and iterator. A view needs the lock
 * of its wrapper, which the JDK keeps private. The methods are guards of {@code UnlockedIteration}.
 */
public final class Mutexes {
    /** A class of its own, so that this one has no initialiser. */
    private static final class Known {
        /** A wrapper is its own lock, so the values are weak too. */
        static final WeakIdentityMap<Reference<Object>> ALL = new WeakIdentityMap<>();
    }

    private static volatile boolean hasAny;

    private Mutexes() {}

    /** The last argument is a new wrapper. Always true. */
    public static boolean noteWrapper(Object self, Object[] args) {
        Object wrapper = args[args.length - 1];
        Known.ALL.putIfAbsent(wrapper, new WeakReference<>(wrapper));
        hasAny = true;
        return true;
    }

    /**
     * Whether the last argument, a view or an iterator of {@code self}, is watched from now on. An
     * iterator that was made without the lock is not, as that has been reported.
     */
    public static boolean notePart(Object self, Object[] args) {
        Object part = args[args.length - 1];
        Object mutex = mutexOf(self);
        boolean isWatched = mutex != null && part != null
                && (part instanceof Iterator ? Thread.holdsLock(mutex) : isWrapper(part));
        if (isWatched) {
            Known.ALL.put(part, new WeakReference<>(mutex));
        }
        return isWatched;
    }

    /** Whether the object has a lock that this thread does not hold. */
    public static boolean isLacking(Object self) {
        Object mutex = mutexOf(self);
        return mutex != null && !Thread.holdsLock(mutex);
    }

    private static Object mutexOf(Object object) {
        Reference<Object> mutex = hasAny && object != null ? Known.ALL.get(object) : null;
        return mutex == null ? null : mutex.get();
    }

    private static boolean isWrapper(Object object) {
        return object.getClass().getName().startsWith("java.util.Collections$Synchronized");
    }
}
