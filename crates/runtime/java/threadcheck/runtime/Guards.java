package threadcheck.runtime;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.Vector;

/** The predicates with which the ready-made protocols guard their advice. */
public final class Guards {
    private static final String PLATFORM_LOADER = "jdk.internal.loader.ClassLoaders$PlatformClassLoader";

    /** Whether a class has its {@code iterator} from the JDK. */
    private static final class InheritedIterators extends ClassValue<Boolean> {
        static final InheritedIterators ALL = new InheritedIterators();

        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("iterator").getDeclaringClass().getClassLoader() == null;
            } catch (NoSuchMethodException | LinkageError unknown) {
                return false;
            }
        }
    }

    private Guards() {}

    /** Whether the last argument's being {@code false} is as wanted. */
    public static boolean gaveFalse(Object self, Object[] args, boolean value) {
        return Boolean.FALSE.equals(args[args.length - 1]) == value;
    }

    /** Whether the last argument is an object. */
    public static boolean gaveObject(Object self, Object[] args) {
        return args[args.length - 1] != null;
    }

    /** Whether the last argument is not the target. An operation that returns its own stream leaves it unused. */
    public static boolean gaveOther(Object self, Object[] args) {
        return args[args.length - 1] != self;
    }

    /** Whether this collection's iterators stop at its current size, and so do not notice a removal. */
    public static boolean endsEarly(Object self) {
        if (!isOfTheJdk(self)) {
            return (self instanceof ArrayList || self instanceof LinkedList || self instanceof Vector
                    || self instanceof PriorityQueue) && InheritedIterators.ALL.get(self.getClass());
        } else if (self.getClass().getName().startsWith("java.util.Collections$Synchronized")) {
            // The wrapper hands out the iterators of the collection inside it.
            String iterator = ((Iterable<?>) self).iterator().getClass().getName();
            return iterator.matches("java\\.util\\.(ArrayList|LinkedList|Vector|AbstractList|PriorityQueue)\\$.*");
        }
        return self instanceof AbstractList || self instanceof PriorityQueue;
    }

    /** Whether the boot or the platform class loader defined the object's class. */
    public static boolean isOfTheJdk(Object self) {
        if (self == null) {
            return false;
        }
        ClassLoader loader = self.getClass().getClassLoader();
        return loader == null || loader.getClass().getName().equals(PLATFORM_LOADER);
    }
}
