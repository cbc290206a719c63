package threadcheck.runtime;

/** The predicates with which the ready-made protocols guard their advice. */
public final class Guards {
    private Guards() {}

    /** Whether the last argument's being {@code false} is as wanted. */
    public static boolean gaveFalse(Object self, Object[] args, boolean value) {
        return Boolean.FALSE.equals(args[args.length - 1]) == value;
    }

    public static boolean isOfTheJdk(Object self) {
        return self != null && self.getClass().getClassLoader() == null;
    }
}
