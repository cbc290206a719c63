package threadcheck.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a violation, at the nearest call in own code, of something that blocks a thread which must not block. */
public final class BlockingCall {
    private static final String LOCKS = "java.util.concurrent.locks.";
    /** Like {@code a.B#m}. */
    private static final Set<String> ALLOWED = ConcurrentHashMap.newKeySet();
    /** The places at which a loop in own code takes from a queue or selects. */
    private static final Set<String> IN_LOOPS = ConcurrentHashMap.newKeySet();
    /** The frames of own code that a hand-written loop has at most: its own, and a lambda's. */
    private static final int MOST_FRAMES_OF_LOOP = 2;

    private BlockingCall() {}

    /** With the setting {@code allow-blocking-in}. */
    public static void allow(List<String> methods) {
        for (String method : methods) {
            ALLOWED.add(method.replace('$', '.'));
        }
    }

    /** The call at this place may be a loop's own wait. */
    public static void noteLoop(StackTraceElement place) {
        IN_LOOPS.add(Finding.text(place));
    }

    /**
     * {@code reason} completes "the rule against blocking". {@code callee} names the method that is about to be
     * called, or is null if that is the innermost frame. {@code isMarked} says that it has {@code @Blocking}.
     */
    public static void report(String reason, String callee, boolean isMarked) {
        List<StackTraceElement> stack = Arrays.asList(Finding.withoutOurs(new Throwable()));
        if (nearestOwn(stack) == stack.size()) {
            stack = MethodReferences.withFrames(stack);
        }
        int own = nearestOwn(stack);
        if (isAccepted(stack, own)) {
            return;
        } else if (own == stack.size()) {
            Loading.countInLibraries();
            return;
        }
        StackTraceElement frame = stack.get(own);
        String target = own == 0 ? callee : Finding.method(stack.get(own - 1));
        String source = frame.getFileName() == null ? "" : frame.getFileName();
        String line = Integer.toString(Math.max(0, InlinedLines.mapped(frame).getLineNumber()));
        Site site = new Site(
                Text.constant(frame.getMethodName(), descriptorOf(frame), line),
                Text.constant(frame.getClassName(), source, "the rule against blocking " + reason, "call", target, ""));
        List<String> explanation = new ArrayList<>();
        if (isMarked) {
            explanation.add("that method is marked @Blocking");
        } else if (own > 0) {
            String primitive = callee != null ? callee + ", called at " : "";
            explanation.add("it blocks in " + primitive + Finding.text(stack.get(0)));
        }
        Reporter.report(site, new ArrayList<>(stack.subList(own, stack.size())), explanation);
    }

    private static int nearestOwn(List<StackTraceElement> stack) {
        int own = 0;
        while (own < stack.size() && !Loading.isOwn(stack.get(own).getClassName())) {
            own++;
        }
        return own;
    }

    /** {@code own} is the position of the nearest frame of own code, or the stack's size. */
    private static boolean isAccepted(List<StackTraceElement> stack, int own) {
        for (int at = 0; at < stack.size(); at++) {
            StackTraceElement frame = stack.get(at);
            // A library reads its settings and loads its native code as its classes are loaded.
            boolean isLoading = frame.getMethodName().equals("<clinit>") && !Loading.isOwn(frame.getClassName());
            if (isLoading || ALLOWED.contains((frame.getClassName() + "#" + frame.getMethodName()).replace('$', '.'))) {
                return true;
            }
        }
        return isAtLibrarysLock(stack, own) || own < stack.size() && isLoopsWait(stack.subList(own, stack.size()));
    }

    /** A library holds its locks briefly, and they are met by chance, as monitors are. */
    private static boolean isAtLibrarysLock(List<StackTraceElement> stack, int own) {
        int caller = 0;
        while (caller < stack.size() && stack.get(caller).getClassName().startsWith(LOCKS)) {
            caller++;
        }
        String method = caller == 0 ? "" : stack.get(caller - 1).getMethodName();
        return caller != own && (method.startsWith("lock") || method.contains("Lock"));
    }

    /** A hand-written loop is all that its thread runs. */
    private static boolean isLoopsWait(List<StackTraceElement> stack) {
        int frames = 0;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (!type.equals("java.lang.Thread") && !type.startsWith("java.lang.VirtualThread")) {
                frames += Loading.isOwn(type) ? 1 : MOST_FRAMES_OF_LOOP;
            }
        }
        return frames <= MOST_FRAMES_OF_LOOP && IN_LOOPS.contains(Finding.text(InlinedLines.mapped(stack.get(0))));
    }

    private static String descriptorOf(StackTraceElement wanted) {
        String descriptor = LiveFrame.walk(frames -> findDescriptor(wanted, frames));
        return descriptor.isEmpty() ? "()V" : descriptor;
    }

    private static String findDescriptor(StackTraceElement wanted, Iterator<LiveFrame> frames) {
        while (frames.hasNext()) {
            LiveFrame frame = frames.next();
            if (Finding.text(frame.element()).equals(Finding.text(wanted))) {
                return frame.descriptor();
            }
        }
        return "";
    }
}
