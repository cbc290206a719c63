package threadcheck.runtime;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Whether the program was started where the analysis that disabled some advice assumed. */
public final class Start {
    /** The thread on which each start was seen. */
    private static final Map<String, Long> SEEN = new ConcurrentHashMap<>();
    /** A {@code main} that was seen. The constants that name it are the same object in every class. */
    private static volatile String latest;

    private enum Stack {
        IN_START,
        /** In an initialiser or constructor that runs before the start. */
        BEFORE_START,
        ELSEWHERE
    }

    private Start() {}

    /**
     * The constant has the method's name, and then its class and that class's supertypes. It is empty
     * in a method that cannot run after that start.
     */
    public static boolean isAt(String start) {
        return start == latest || !start.isEmpty() && look(start);
    }

    private static boolean look(String start) {
        List<String> names = Text.fields(start);
        boolean isMain = names.get(0).equals("main");
        long thread = Thread.currentThread().getId();
        Long starter = SEEN.get(start);
        // A test's thread goes on to run other tests, so its stack is looked at each time.
        if (starter != null && (isMain || starter != thread)) {
            return true;
        }
        Headroom.require();
        Stack stack = LiveFrame.walk(frames -> read(names, isMain, frames));
        if (stack == Stack.IN_START) {
            SEEN.put(start, thread);
            latest = isMain ? start : latest;
        }
        return stack != Stack.ELSEWHERE;
    }

    /** Goes by the outermost frame that is the program's own. What calls that by reflection is a launcher. */
    private static Stack read(List<String> names, boolean isMain, Iterator<LiveFrame> frames) {
        LiveFrame checked = null;
        Stack found = Stack.ELSEWHERE;
        boolean isInInitialiser = false;
        while (frames.hasNext()) {
            LiveFrame frame = frames.next();
            String type = frame.className();
            String method = frame.element().getMethodName();
            if (found != Stack.ELSEWHERE && (Frames.isReflection(type) || type.equals("java.lang.Class"))) {
                return found;
            } else if (Frames.isOurs(type, method) || frame.isPlumbing()) {
                continue;
            }
            checked = checked == null ? frame : checked;
            if (names.subList(1, names.size()).contains(type)) {
                isInInitialiser = method.equals("<clinit>");
                found = method.equals(names.get(0))
                        ? Stack.IN_START
                        : method.startsWith("<") ? Stack.BEFORE_START : Stack.ELSEWHERE;
            } else if (frame.belongsWith(checked)) {
                found = Stack.ELSEWHERE;
            }
        }
        // The JVM initialises the main class itself, and that may start threads.
        return found == Stack.BEFORE_START && isMain && isInInitialiser ? Stack.IN_START : found;
    }
}
