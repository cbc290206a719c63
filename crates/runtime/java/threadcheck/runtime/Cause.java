package threadcheck.runtime;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * What a predicate threw. An exception refers to every class on its stack, so one that has a plugin's
 * class there is kept by that class, and does not keep the plugin's loader alive.
 */
final class Cause {
    private static final ClassValue<Map<Object, Throwable>> KEPT = new ClassValue<Map<Object, Throwable>>() {
        @Override
        protected Map<Object, Throwable> computeValue(Class<?> type) {
            return Collections.synchronizedMap(new WeakHashMap<>());
        }
    };

    private final WeakReference<Throwable> thrown;
    private final String text;

    /** Call on the thread whose check caught it. */
    Cause(Throwable thrown) {
        this.thrown = new WeakReference<>(thrown);
        text = thrown.toString();
        KEPT.get(LiveFrame.walk(Cause::keeper)).put(this, thrown);
    }

    /** Only the text is left once the plugin is gone. */
    Throwable get() {
        Throwable original = thrown.get();
        return original != null ? original : new Throwable(text);
    }

    /** The innermost class whose loader may end before ours, or else this one. */
    private static Class<?> keeper(Iterator<LiveFrame> frames) {
        while (frames.hasNext()) {
            Class<?> type = frames.next().type();
            if (type != null && !Loaders.outlives(type.getClassLoader(), Cause.class.getClassLoader())) {
                return type;
            }
        }
        return Cause.class;
    }
}
