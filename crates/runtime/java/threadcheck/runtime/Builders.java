package threadcheck.runtime;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * A class that was not rewritten to tell {@link Unshared} what it builds can only be seen on the stack.
 * The stack does not say which object that is, so any object of that class is taken for it.
 */
final class Builders {
    private static final List<String> METHODS =
            Arrays.asList("<init>", "<clinit>", "readObject", "readObjectNoData", "readExternal", "readResolve");

    private Builders() {}

    /** Whether such a class may be building {@code self}, or initialising the class of the guarded member. */
    static boolean mayBeBuilding(Report report, Object self) {
        String owner = report.site.exempt;
        for (StackTraceElement frame : report.stack()) {
            if (!owner.isEmpty() && fits(frame, owner, self)) {
                return LiveFrame.walk(frames -> hasUntracked(frames, owner, self));
            }
        }
        return false;
    }

    private static boolean hasUntracked(Iterator<LiveFrame> frames, String owner, Object self) {
        while (frames.hasNext()) {
            LiveFrame frame = frames.next();
            if (fits(frame.element(), owner, self) && !Markers.has(frame.type(), Markers.TRACKS)) {
                return true;
            }
        }
        return false;
    }

    private static boolean fits(StackTraceElement frame, String owner, Object self) {
        if (!METHODS.contains(frame.getMethodName())) {
            return false;
        }
        boolean fits = frame.getClassName().equals(owner);
        Class<?> type = self == null || frame.getMethodName().equals("<clinit>") ? null : self.getClass();
        for (; type != null && !fits; type = type.getSuperclass()) {
            fits = type.getName().equals(frame.getClassName());
        }
        return fits;
    }
}
