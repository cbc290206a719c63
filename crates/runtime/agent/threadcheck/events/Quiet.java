package threadcheck.events;

/**
 * The hooks around code in which nothing is an event: it orders nothing, races with nothing, and may block.
 * That is class loading, linking, printing to the console, and threadcheck's own work.
 */
public final class Quiet {
    private Quiet() {}

    /** Calls nest. */
    public static void enter() {
        Actor.current().quiet++;
    }

    /** Undoes one {@link #enter}. */
    public static void leave() {
        Actor actor = Actor.current();
        if (actor.quiet > 0) {
            actor.quiet--;
        }
    }

    /** On entry to a method that writes a log, in which only blocking is an event. */
    public static void enterLog() {
        Actor actor = Actor.current();
        actor.quiet++;
        actor.blocking.logging++;
    }

    /** When that method ends. */
    public static void leaveLog() {
        Actor actor = Actor.current();
        actor.quiet--;
        actor.blocking.logging--;
    }

    /** On entry to a method that prints to a stream, which may be null. */
    public static void enterIfConsole(Object stream) {
        Actor actor = Actor.current();
        int isConsole = stream != null && (stream == System.out || stream == System.err) ? 1 : 0;
        actor.consoleCalls = actor.consoleCalls << 1 | isConsole;
        actor.quiet += isConsole;
    }

    /** When that method ends. */
    public static void leaveIfConsole() {
        Actor actor = Actor.current();
        actor.quiet -= (int) actor.consoleCalls & 1;
        actor.consoleCalls >>>= 1;
    }
}
