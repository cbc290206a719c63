package threadcheck.events;

/** The variables of an object that has many, such as the array of a concurrent map. Reading takes no lock. */
final class VariableTable extends SpinLock {
    private volatile Variable[] variables = new Variable[32];
    private int count;

    VariableTable(Variable list) {
        for (Variable variable = list; variable != null; variable = variable.next) {
            put(variables, variable);
            count++;
        }
    }

    private static int hash(int offset) {
        return offset * 0x9E3779B9 >>> 7;
    }

    private static void put(Variable[] all, Variable variable) {
        int at = hash(variable.offset);
        while (all[at & all.length - 1] != null) {
            at++;
        }
        all[at & all.length - 1] = variable;
    }

    /** Null if there is none yet. */
    Variable find(int offset) {
        Variable[] all = variables;
        for (int at = hash(offset); ; at++) {
            Variable variable = all[at & all.length - 1];
            if (variable == null || variable.offset == offset) {
                return variable;
            }
        }
    }

    Variable add(int offset) {
        lock();
        try {
            Variable variable = find(offset);
            if (variable == null) {
                if (2 * count >= variables.length) {
                    grow();
                }
                variable = new Variable(offset, null);
                put(variables, variable);
                count++;
            }
            return variable;
        } finally {
            state = 0;
        }
    }

    private void grow() {
        Variable[] larger = new Variable[2 * variables.length];
        for (Variable variable : variables) {
            if (variable != null) {
                put(larger, variable);
            }
        }
        variables = larger;
    }
}
