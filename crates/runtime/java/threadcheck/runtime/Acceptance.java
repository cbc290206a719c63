package threadcheck.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells whether a failed check belongs to a call that a suppressed or excluded method made. That
 * covers the callee's rules, all uses of those same rules during the call, and the method's own
 * private helpers. Anything else that happens during the call is reported.
 */
final class Acceptance {
    private enum Role {
        ACCEPTING,
        /** Code that only passes a call on: the JDK's, a proxy's, or a compiler's accessor. */
        PLUMBING,
        PRIVATE,
        OTHER
    }

    private static final Map<StackTraceElement, Role> ROLES = new ConcurrentHashMap<>();
    /** By a rule and a method that was entered against it: the callers, up to the one that accepts that. */
    private static final Map<String, Set<List<StackTraceElement>>> CALLS = new ConcurrentHashMap<>();

    private Acceptance() {}

    /** Call on the thread that broke the rule, with its stack from the checked method down. */
    static boolean covers(Site site, List<StackTraceElement> stack) {
        int accepting = acceptingFrame(site, stack);
        if (accepting > 0 && site.kind.equals("entry")) {
            CALLS.computeIfAbsent(key(site, stack.get(0)), absent -> ConcurrentHashMap.newKeySet())
                    .add(new ArrayList<>(stack.subList(1, accepting + 1)));
        }
        return accepting >= 0 || !CALLS.isEmpty() && isInAcceptedCall(site, stack);
    }

    /** The position of the frame that accepts the violation, or -1. */
    private static int acceptingFrame(Site site, List<StackTraceElement> stack) {
        String classOfHelpers = null;
        for (int at = 0; at < stack.size(); at++) {
            StackTraceElement frame = stack.get(at);
            Role role = roleOf(frame);
            boolean isSameClass = classOfHelpers == null || classOfHelpers.equals(frame.getClassName());
            if (role == Role.ACCEPTING) {
                return isSameClass ? at : -1;
            } else if (site.kind.equals("entry") && site.isForwardedBy(frame) || role == Role.PLUMBING) {
                continue;
            } else if (role != Role.PRIVATE || !isSameClass) {
                break;
            }
            classOfHelpers = frame.getClassName();
        }
        return -1;
    }

    private static boolean isInAcceptedCall(Site site, List<StackTraceElement> stack) {
        for (int at = 0; at < stack.size(); at++) {
            for (List<StackTraceElement> callers :
                    CALLS.getOrDefault(key(site, stack.get(at)), Collections.emptySet())) {
                if (stack.subList(at + 1, Math.min(stack.size(), at + 1 + callers.size())).equals(callers)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A lock is the same rule however it is spelled. */
    private static String key(Site site, StackTraceElement callee) {
        String rule = site.contract.replace("@Holding(", "@GuardedBy(").replace("(\"this.", "(\"");
        return rule + " " + callee.getClassName() + "." + callee.getMethodName();
    }

    private static Role roleOf(StackTraceElement frame) {
        Role role = ROLES.get(frame);
        if (role == null) {
            role = LiveFrame.walk(frames -> find(frame, frames));
            ROLES.put(frame, role);
        }
        return role;
    }

    private static Role find(StackTraceElement wanted, Iterator<LiveFrame> frames) {
        while (frames.hasNext()) {
            LiveFrame frame = frames.next();
            if (frame.className().equals(wanted.getClassName())
                    && frame.element().getMethodName().equals(wanted.getMethodName())
                    && frame.element().getLineNumber() == wanted.getLineNumber()) {
                return classify(frame);
            }
        }
        return Role.OTHER;
    }

    private static Role classify(LiveFrame frame) {
        String name = frame.element().getMethodName();
        if (frame.isPlumbing()) {
            return Frames.isTestFramework(frame.className()) ? Role.OTHER : Role.PLUMBING;
        } else if (Markers.accepts(frame.type(), name + frame.descriptor())) {
            return Role.ACCEPTING;
        } else if (name.startsWith("access$") || name.endsWith("$default")) {
            return Role.PLUMBING;
        }
        // A lambda belongs to the method that has it, and not to the one that runs it.
        boolean isLambda = name.contains("lambda$") || name.contains("$lambda");
        return !isLambda && Markers.isPrivate(frame.type(), name) ? Role.PRIVATE : Role.OTHER;
    }
}
