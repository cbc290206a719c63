package threadcheck.agent;

import java.io.IOException;

/** What the classes' events go to: the detectors of {@code run}, or the scheduler of {@code explore}. */
abstract class Observer {
    /** Whether classes get events. */
    volatile boolean isOn;
    /**
     * The JVM shows an agent no class that is loaded while the same thread is inside that agent. So after
     * a loader has been asked for a file, or the log written, the JDK may have classes that lack their events.
     */
    volatile boolean mayHaveMissed;

    /** Call from outside the transformer. Returns whether any event is wanted. It then ends the servers itself. */
    abstract boolean start() throws IOException;

    /** Nothing that the current thread does is an event until {@link #leave}. */
    abstract void enter();

    abstract void leave();

    /** A class of the JDK's is being loaded, with a name like {@code a/B}. Returns whether it is to get events now. */
    abstract boolean seesJdkClass(String name);

    /** The number that the next class's first site is to have, or -1 if there is no room for more. */
    abstract int nextSite();

    /** Returns false if another class has taken these numbers since {@link #nextSite} gave them. */
    abstract boolean add(Request request, Server.Answer answer, int firstSite);

    /** A class has been loaded without its events. */
    abstract void missesEvents();

    /** The rewritten class, if this one has been seen before in another loader of the same program. Otherwise null. */
    byte[] known(Request request) {
        return null;
    }

    /** Whether the result is unknown if a library could not be rewritten in full. */
    boolean needsEveryLibrary() {
        return false;
    }

    /** Whether the transformer must not try out that this loader finds the runtime. */
    boolean loadsRuntimeLater(ClassLoader source) {
        return false;
    }

    /** The loader whose classes the server is to read for this one. */
    ClassLoader standIn(ClassLoader source) {
        return source;
    }
}
