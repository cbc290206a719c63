package threadcheck.verify;

/** Statements for the verifier. They do nothing at run time. */
public final class Spec {
    private Spec() {}

    /** In a loop: this constant formula holds each time the call is reached. */
    public static void invariant(String formula) {}
}
