package threadcheck.events;

import threadcheck.runtime.Finding;
import threadcheck.vm.Memory;

/** How a report names a thread. It does not keep the thread alive. */
final class Runner {
    private static final int NAME = Memory.offset(Thread.class, "name");
    /** A stack is turned into text at once for this many threads, so that it keeps no class alive. */
    private static final int STARTS_RESOLVED_AT_ONCE = 500;
    private static int starts;

    final String name;
    /** Null if the start was not seen. */
    private final String starter;
    /** Where it was started: a text, a {@code Throwable} with the stack, or null. */
    private final Object start;

    private Runner(String name, String starter, Object start) {
        this.name = name;
        this.starter = starter;
        this.start = start;
    }

    /** A mocking library may have put code of its own into {@code getName}. */
    static String nameOf(Thread thread) {
        Object name = Memory.getReference(thread, NAME);
        return name instanceof String ? (String) name : "";
    }

    static Runner found(Thread thread) {
        return new Runner(nameOf(thread), null, null);
    }

    /** Call on the thread that starts it, when that is quiet. */
    static Runner started(Thread thread) {
        Throwable stack = new Throwable();
        boolean isEarly = starts < STARTS_RESOLVED_AT_ONCE;
        starts += isEarly ? 1 : 0;
        return new Runner(nameOf(thread), nameOf(Thread.currentThread()), isEarly ? placeOf(stack) : stack);
    }

    private static String placeOf(Throwable stack) {
        StackTraceElement frame = Finding.nearestOfProgram(Finding.withoutOurs(stack));
        return frame == null ? "" : Finding.text(frame);
    }

    Runner renamed(String newName) {
        return new Runner(newName, starter, start);
    }

    @Override
    public String toString() {
        return quoted(name);
    }

    private static String quoted(String name) {
        return name == null || name.isEmpty() ? "an unnamed thread" : "thread \"" + name + '"';
    }

    /** A line that says where it was started, or null. */
    String origin() {
        if (starter == null) {
            return null;
        }
        String place = start instanceof Throwable ? placeOf((Throwable) start) : (String) start;
        return this + " was started by " + quoted(starter) + (place.isEmpty() ? "" : " at " + place);
    }
}
