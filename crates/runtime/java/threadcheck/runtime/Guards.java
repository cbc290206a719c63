package threadcheck.runtime;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.Vector;

/** The predicates with which the ready-made protocols guard their advice. */
public final class Guards {
    private static final String PLATFORM_LOADER = "jdk.internal.loader.ClassLoaders$PlatformClassLoader";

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
        if (self instanceof ArrayList || self instanceof LinkedList || self instanceof Vector
                || self instanceof PriorityQueue) {
            return true;
        }
        String name = isOfTheJdk(self) ? self.getClass().getName() : "";
        return !name.isEmpty() && self instanceof AbstractList
                || name.startsWith("java.util.Collections$Synchronized")
                || name.startsWith("java.util.Collections$Checked");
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
