package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.List;

/** Picks frames from a stack. The calling thread is unscheduled. */
final class Stacks {
    private Stacks() {}

    static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith("threadcheck.") || frame.getMethodName().startsWith("threadcheck$");
    }

    static Role roleOf(StackTraceElement frame) {
        return isOurs(frame) ? Role.JDK : Sites.roleOf(frame.getClassName());
    }

    /** The innermost ones, up to this many. */
    static List<StackTraceElement> outsideJdk(StackTraceElement[] stack, int most) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int at = 0; at < stack.length && frames.size() < most; at++) {
            if (roleOf(stack[at]) != Role.JDK) {
                frames.add(stack[at]);
            }
        }
        return frames;
    }

    /** The innermost frame of own code or of a library, or null. */
    static StackTraceElement innermost(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (roleOf(frame) != Role.JDK && roleOf(frame) != Role.FRAMEWORK) {
                return frame;
            }
        }
        return null;
    }

    static boolean hasOwnCode(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (roleOf(frame) == Role.OWN) {
                return true;
            }
        }
        return false;
    }

    /** The JDK's frames from the top of the stack down to the first that is the program's. */
    static List<StackTraceElement> inJdk(StackTraceElement[] stack) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int at = 0; at < stack.length && roleOf(stack[at]) == Role.JDK; at++) {
            if (!isOurs(stack[at])) {
                frames.add(stack[at]);
            }
        }
        return frames;
    }

    /** Such as {@code " (Bank.java:12)"}, or "" for null. */
    static String at(StackTraceElement frame) {
        if (frame == null) {
            return "";
        } else if (frame.getFileName() == null || frame.getLineNumber() <= 0) {
            return " (" + frame.getClassName() + "." + frame.getMethodName() + ")";
        }
        return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
    }

    /** Such as {@code Entry} for {@code a.B$Entry}. */
    static String simpleName(String type) {
        return type.contains("$$Lambda") ? "lambda" : type.replaceFirst("^.*\\.", "").replaceFirst("^.*\\$(?=\\D)", "");
    }

    /** Such as {@code B} for {@code a.B$Entry}. */
    static String topName(String type) {
        int end = type.indexOf('$');
        return type.substring(type.lastIndexOf('.') + 1, end < 0 ? type.length() : end);
    }
}
