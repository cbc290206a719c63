package threadcheck.runtime;

/** The predicate with which the ready-made protocols test a call's result. */
public final class Results {
    private Results() {}

    /** Whether the last argument's being {@code false} is as wanted. */
    public static boolean check(Object self, Object[] args, boolean value) {
        return Boolean.FALSE.equals(args[args.length - 1]) == value;
    }
}
