package threadcheck.events;

import java.io.FileDescriptor;
import java.nio.channels.SelectableChannel;
import jdk.internal.vm.annotation.DontInline;
import threadcheck.runtime.BlockingCall;

/** The hooks before all that can block. They lie so deep that a call which need not wait never gets here. */
public final class Blocking {
    /** One thread's part of it. */
    static final class State {
        /** How many methods the thread is in that wait for a loop's work. */
        int idling;
        /** How many {@code @NonBlocking} methods it is in. */
        int nonBlocking;
        /** How many of the reasons for which it is quiet are that it writes a log. */
        int logging;
        boolean isEventLoop;
        /** The name for which {@link #reason} was found. */
        String name;
        String reason;
    }

    private Blocking() {}

    /** Before the thread parks, or uses a socket, a pipe or a process. */
    @DontInline
    public static void blocks() {
        check(null, false);
    }

    /** Before {@code Thread.sleep}. */
    @DontInline
    public static void sleeps() {
        check("java.lang.Thread.sleep", false);
    }

    /** The same, with its time. */
    @DontInline
    public static void sleeps(long milliseconds) {
        if (milliseconds > 0) {
            sleeps();
        }
    }

    /** Before {@code FileDescriptor.sync}. */
    @DontInline
    public static void syncs() {
        check("java.io.FileDescriptor.sync", false);
    }

    /** Before {@code Object.wait}. */
    @DontInline
    public static void waits() {
        check("java.lang.Object.wait", false);
    }

    /** Before a file is read or written. */
    @DontInline
    public static void usesFile(Object descriptor) {
        if (descriptor != FileDescriptor.out && descriptor != FileDescriptor.err) {
            check(null, false);
        }
    }

    /** Before a channel is used, which waits only in blocking mode. */
    @DontInline
    public static void usesChannel(Object channel) {
        Actor actor = Actor.current();
        if (actor.quiet != actor.blocking.logging) {
            return;
        }
        boolean isBlocking;
        actor.quiet++;
        try {
            isBlocking = reason(actor.blocking) != null && ((SelectableChannel) channel).isBlocking();
        } finally {
            actor.quiet--;
        }
        if (isBlocking) {
            check(null, false);
        }
    }

    /** Before a call of a {@code @Blocking} method. */
    @DontInline
    public static void callsBlocking(int number) {
        if (Actor.current().quiet == 0) {
            Site site = Sites.get(number);
            check(site.owner.replace('/', '.').concat(".").concat(site.member), true);
        }
    }

    /** {@code callee} names a method that has no frame yet, or is null. */
    @DontInline
    private static void check(String callee, boolean isMarked) {
        Actor actor = Actor.current();
        if (actor.quiet != actor.blocking.logging || actor.blocking.idling != 0) {
            return;
        }
        actor.quiet++;
        try {
            String reason = reason(actor.blocking);
            if (reason != null) {
                BlockingCall.report(reason, callee, isMarked);
            }
        } finally {
            actor.quiet--;
        }
    }

    /** What must not be blocked, or null if the current thread may be. */
    private static String reason(State state) {
        Thread thread = Thread.currentThread();
        if (Runner.nameOf(thread) != state.name) {
            state.reason = NonBlockingThreads.reasonFor(thread);
            state.name = Runner.nameOf(thread);
        }
        if (state.isEventLoop) {
            return "an event loop";
        } else if (state.reason != null) {
            return state.reason;
        } else if (NonBlockingThreads.isUiThread()) {
            return "the UI thread";
        }
        return state.nonBlocking > 0 ? "in a @NonBlocking method" : null;
    }

    /** The thread runs Netty's loop from now on. */
    @DontInline
    public static void runsEventLoop() {
        Actor.current().blocking.isEventLoop = true;
    }

    /** On entry to a method in which a loop waits for work. */
    @DontInline
    public static void idles() {
        Actor.current().blocking.idling++;
    }

    /** When it ends. */
    @DontInline
    public static void hasIdled() {
        Actor.current().blocking.idling--;
    }

    /** Before own code, in a loop, takes from a queue or selects. */
    @DontInline
    public static void mayBeLoopsWait(int number) {
        Actor actor = Actor.current();
        Site site = actor.quiet == 0 ? Sites.get(number) : null;
        if (site != null && !site.isNotedAsLoop) {
            actor.quiet++;
            try {
                BlockingCall.noteLoop(site.frame);
                site.isNotedAsLoop = true;
            } finally {
                actor.quiet--;
            }
        }
    }

    /** On entry to a {@code @NonBlocking} method. */
    @DontInline
    public static void entersNonBlocking() {
        Actor.current().blocking.nonBlocking++;
    }

    /** When it ends. */
    @DontInline
    public static void leavesNonBlocking() {
        Actor.current().blocking.nonBlocking--;
    }
}
