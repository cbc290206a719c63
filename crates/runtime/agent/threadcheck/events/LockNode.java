package threadcheck.events;

import java.lang.ref.WeakReference;
import java.util.List;

/** A lock that has been held together with another. */
final class LockNode extends WeakReference<Object> {
    private static int count;

    /** Two nodes that are made at the same time may have the same. */
    final int hash = ++count * 0x9E3779B9;
    final String type;
    /** {@link Cycles} uses these two while it searches: the edges that leave the lock, and how many enter it. */
    List<Cycles.Edge> edges;
    int entering;

    LockNode(Object lock) {
        super(lock);
        type = lock instanceof Class ? ((Class<?>) lock).getName().concat(".class") : lock.getClass().getName();
    }
}
