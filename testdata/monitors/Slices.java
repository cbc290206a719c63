package oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import threadcheck.ThreadCheck;

/** Runs random programs, and finds their violations again by running the machine on every binding's slice. */
public final class Slices {
    /** Each is a symbol and then its objects' numbers. Numbers keep the analyses from seeing any objects here. */
    private static final List<int[]> TRACE = new ArrayList<>();
    private static int objects;
    private static int choices;

    public static int born() {
        return ++objects;
    }

    /** An object numbered 0 is null. */
    public static void event(int symbol, int first, int second) {
        if (first != 0 && second != 0) {
            TRACE.add(new int[] {symbol, first, second});
        }
    }

    public static boolean choose() {
        choices = choices * 1103515245 + 12345;
        return (choices & 1 << 20) != 0;
    }

    /** Prints, for each package, the events that were reported and those that should have been. */
    public static void main(String[] packages) throws Exception {
        Set<Integer> reported = new TreeSet<>();
        ThreadCheck.addHandler(violation -> reported.add(TRACE.size() - 1));
        for (String name : packages) {
            TRACE.clear();
            reported.clear();
            objects = 0;
            choices = name.hashCode();
            Class<?> main = Class.forName(name + ".Main");
            main.getMethod("main", String[].class).invoke(null, (Object) packages);
            Set<Integer> expected = new TreeSet<>();
            int[][] variables = (int[][]) main.getField("VARIABLES").get(null);
            bind(new HashMap<>(), variables, (int[][]) main.getField("EDGES").get(null), expected);
            System.out.println(name + "\t" + reported + "\t" + expected);
        }
    }

    private static void bind(Map<Integer, Integer> binding, int[][] variables, int[][] edges, Set<Integer> violations) {
        int variable = binding.size();
        if (variable == 3) {
            run(binding, variables, edges, violations);
            return;
        }
        // One more object, which no event has.
        Set<Integer> candidates = new HashSet<>(List.of(0));
        for (int[] event : TRACE) {
            for (int at = 0; at < variables[event[0]].length; at++) {
                candidates.add(variables[event[0]][at] == variable ? event[1 + at] : 0);
            }
        }
        for (int object : candidates) {
            binding.put(variable, object);
            bind(binding, variables, edges, violations);
            binding.remove(variable);
        }
    }

    /** An edge is a state, a symbol and a state. State 0 is the initial one, and state 1 the final. */
    private static void run(Map<Integer, Integer> binding, int[][] variables, int[][] edges, Set<Integer> violations) {
        Set<Integer> states = Set.of(0);
        for (int index = 0; index < TRACE.size() && !states.isEmpty(); index++) {
            int[] event = TRACE.get(index);
            boolean isInSlice = true;
            for (int at = 0; at < variables[event[0]].length; at++) {
                isInSlice &= variables[event[0]][at] < 0 || binding.get(variables[event[0]][at]) == event[1 + at];
            }
            if (isInSlice) {
                Set<Integer> next = new HashSet<>();
                for (int[] edge : edges) {
                    if (states.contains(edge[0]) && edge[1] == event[0]) {
                        next.add(edge[2]);
                    }
                }
                states = next;
                if (states.contains(1)) {
                    violations.add(index);
                }
            }
        }
    }
}
