package threadcheck.scheduler;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * What earlier schedules have shown about the program. The scheduling points depend on it, so the complete search
 * starts again whenever a schedule adds to it, and a stored schedule holds it.
 */
final class Facts {
    /** A plain access here can race, and so is a scheduling point. */
    static final String RACY = "racy ";
    /** By the alias analysis, no other thread can reach what is accessed here. A race overrules that. */
    static final String UNSHARED = "unshared ";
    /** The timeout of this call only guards against a hang. */
    static final String WATCHDOG = "watchdog ";
    /** This loop looks like a spin, but ends by itself. */
    static final String ENDS = "ends ";
    /** A static initialiser takes part in the schedule, so each schedule loads the program again. */
    static final String RELOADS = "reloads";
    /** The program asks which threads wait, or how busy a pool is. So a wait is a step, and a pool can be preempted. */
    static final String SEES_WAITING = "sees-waiting";

    final boolean reloads;
    final boolean seesWaiting;
    private final Set<String> all;

    Facts(String[] lines) {
        all = new HashSet<>(Arrays.asList(lines));
        reloads = all.contains(RELOADS);
        seesWaiting = all.contains(SEES_WAITING);
    }

    boolean has(String kind, String about) {
        return all.contains(kind + about);
    }
}
