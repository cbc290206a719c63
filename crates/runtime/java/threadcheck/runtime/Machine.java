package threadcheck.runtime;

import java.util.Arrays;
import java.util.List;

/** A protocol's state machine, read from the rewriter's constant. A set of states or variables is its bits. */
final class Machine {
    private static final int FIRST_SYMBOL = 4;

    final long initial;
    final long violating;
    final int variables;
    final int states;
    final String[] names;
    /** For each symbol, the variable of each of its objects. */
    final int[][] parameters;
    final int[] domains;
    /** By symbol and state. */
    final long[][] targets;
    /** For each symbol, the states in which it does more than stay. */
    final long[] sensitive;
    /** The symbols that are no violation where a test expects an exception. A last field may give them. */
    final long expectable;
    /** For each set of variables whose objects are gone, the states that can still lead to a violation. */
    private final long[] hopeful;

    Machine(String constant) {
        List<String> fields = Text.fields(constant);
        initial = Long.parseUnsignedLong(fields.get(1));
        violating = Long.parseUnsignedLong(fields.get(2));
        variables = Integer.parseInt(fields.get(3));
        int symbols = (fields.size() - FIRST_SYMBOL) / 3;
        int last = FIRST_SYMBOL + 3 * symbols;
        expectable = last < fields.size() ? Long.parseUnsignedLong(fields.get(last)) : 0;
        names = new String[symbols];
        parameters = new int[symbols][];
        domains = new int[symbols];
        targets = new long[symbols][];
        sensitive = new long[symbols];
        for (int symbol = 0; symbol < symbols; symbol++) {
            int first = FIRST_SYMBOL + 3 * symbol;
            names[symbol] = fields.get(first);
            parameters[symbol] = fields.get(first + 1).chars().map(digit -> digit - '0').toArray();
            domains[symbol] = Arrays.stream(parameters[symbol]).map(variable -> 1 << variable).sum();
            targets[symbol] = Arrays.stream(fields.get(first + 2).split(" ")).mapToLong(Long::parseUnsignedLong).toArray();
            for (int state = 0; state < targets[symbol].length; state++) {
                if (targets[symbol][state] != 1L << state || (violating & 1L << state) != 0) {
                    sensitive[symbol] |= 1L << state;
                }
            }
        }
        states = targets[0].length;
        hopeful = new long[1 << variables];
        Arrays.setAll(hopeful, this::findHopeful);
    }

    private long findHopeful(int gone) {
        long found = 0;
        for (int round = 0; round < states; round++) {
            for (int symbol = 0; symbol < names.length; symbol++) {
                for (int state = 0; state < states && (domains[symbol] & gone) == 0; state++) {
                    found |= (targets[symbol][state] & (found | violating)) == 0 ? 0 : 1L << state;
                }
            }
        }
        return found;
    }

    boolean canViolate(int state, int gone) {
        return (hopeful[gone] & 1L << state) != 0;
    }

    /** The symbols that can move a run in this state though they share no variable with it. */
    long strangers(int state, int bound) {
        long found = 0;
        for (int symbol = 0; symbol < names.length; symbol++) {
            found |= (sensitive[symbol] & 1L << state) != 0 && (domains[symbol] & bound) == 0 ? 1L << symbol : 0;
        }
        return found;
    }
}
