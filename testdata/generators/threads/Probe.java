import java.util.Objects;
import java.util.function.Consumer;
import javax.swing.JButton;

/** The calls by which a probed program reports to the present run. */
public final class Probe {
    private Probe() {}

    /** Records whether a site's rule holds. With a null owner, the statement throws before it reaches the site. */
    public static void site(int id, Object owner, boolean holds) {
        Objects.requireNonNull(owner);
        Run.current.record(id, holds);
    }

    /** Notes whether a method's own rule holds in its body. After an exempt call it may not, and no proof applies. */
    public static void assume(boolean holds) {
        Run.current.pathHasFailed |= !holds;
    }

    /** Marks a path that the real program does not have. A failure on it confirms a refutation, and no more. */
    public static void ignoreProofs() {
        Run.current.pathHasFailed = true;
    }

    /** Evaluates the receiver of a method reference at once, as the language does. */
    public static <T> Runnable bind(T receiver, Consumer<T> call) {
        Objects.requireNonNull(receiver);
        return () -> call.accept(receiver);
    }

    public static void constructing(Object object) {
        Run.current.builder = Thread.currentThread();
        Run.current.constructed = object;
    }

    public static void initialising() {
        constructing(null);
    }

    public static boolean isUnderConstruction(Object owner) {
        Run run = Run.current;
        return run.builder == Thread.currentThread() && run.constructed == owner;
    }

    /** Tells whether the owner's members need no lock on this thread. A static member's owner is its class. */
    public static boolean isUnshared(Object owner) {
        Run run = Run.current;
        return run.builder == Thread.currentThread() && (run.constructed == null || run.constructed == owner);
    }

    /** Stands for an endless loop or the end of the JVM. */
    public static void neverReturn() {
        throw Run.current.stop();
    }

    /** Makes a button without a look and feel, which would take most of a run's time to install. */
    public static JButton newButton() {
        return new JButton() {
            private static final long serialVersionUID = 1;

            @Override
            public void updateUI() {}
        };
    }
}
