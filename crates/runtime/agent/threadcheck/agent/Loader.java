package threadcheck.agent;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the agent knows of one class loader. It does not keep the loader alive, nor call its {@code equals}. */
final class Loader {
    /** By the identity hash of the class loader. */
    private static final Map<Integer, List<Loader>> ALL = new HashMap<>();
    private static final int LOADERS_BETWEEN_SWEEPS = 256;
    private static int count;

    final int number;
    /** Whether it finds its classes as {@code java -cp} says, so that the server can read them itself. */
    final boolean readsClassPath;
    /** The classes that were changed, by their names. When one is redefined, it has to get the same members again. */
    final Map<String, Change> changes = new ConcurrentHashMap<>();
    private final WeakReference<ClassLoader> reference;

    /** One class before and after. */
    static final class Change {
        private final int length;
        private final int hash;
        /** Null if it has only events, which most classes have, and which come out the same each time. */
        final byte[] after;
        final boolean mayHaveMembers;

        Change(Request request, byte[] after) {
            length = request.bytes.length;
            hash = after == null ? 0 : Arrays.hashCode(request.bytes);
            mayHaveMembers = request.mayAddMembers;
            this.after = after;
        }

        boolean isOf(byte[] before) {
            return after != null && before.length == length && Arrays.hashCode(before) == hash;
        }
    }

    private Loader(ClassLoader loader, int number) {
        this.number = number;
        reference = new WeakReference<>(loader);
        readsClassPath = loader.getClass().getName().endsWith("$AppClassLoader")
                && loader.getClass().getClassLoader() == null;
    }

    static synchronized Loader of(ClassLoader loader) {
        Integer hash = System.identityHashCode(loader);
        List<Loader> alike = ALL.containsKey(hash) ? ALL.get(hash) : new ArrayList<Loader>();
        for (Loader known : alike) {
            if (known.reference.get() == loader) {
                return known;
            }
        }
        if (++count % LOADERS_BETWEEN_SWEEPS == 0) {
            sweep();
        }
        Loader added = new Loader(loader, count);
        alike.add(added);
        ALL.put(hash, alike);
        return added;
    }

    private static void sweep() {
        for (Integer hash : new ArrayList<>(ALL.keySet())) {
            boolean isGone = true;
            for (Loader known : ALL.get(hash)) {
                isGone &= known.reference.get() == null;
            }
            if (isGone) {
                ALL.remove(hash);
            }
        }
    }
}
