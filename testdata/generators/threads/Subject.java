import java.util.concurrent.Executor;

/** What the driver needs of a probed program. Each object of the program's class is one. */
public interface Subject {
    /** Makes another object, of the subclass if that is wanted and there is one. */
    Subject create(boolean derived);

    /** Calls those of the public setters that the program has. */
    void prepare(boolean armed, Subject cursor, Executor executor);

    /** Returns this object's lock for the ordinal of a guard. */
    Object lockOf(int guard);

    /** Calls the method with this index, unless the call would break the method's own rule. */
    void call(int entry, Subject self, boolean a, boolean b, int n, Subject other);
}
