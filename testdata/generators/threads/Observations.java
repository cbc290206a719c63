import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What the runs of one program have shown. Sites are given by their ids. */
final class Observations {
    final Set<Integer> reached = new HashSet<>();
    final Set<Integer> failed = new HashSet<>();
    /** For each site that was the first to fail on some path, a description of such a run. */
    final Map<Integer, String> failedFirst = new HashMap<>();
    /** The sites that may have a failing run which the driver has not tried. */
    final Set<Integer> incomplete = new HashSet<>();
    /** The sites that may come after a call which could not return, because it misused a lock or a thread. */
    final Set<Integer> obstructed = new HashSet<>();
    long runs;
    long failingRuns;
}
