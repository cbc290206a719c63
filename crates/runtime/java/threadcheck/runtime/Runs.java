package threadcheck.runtime;

import java.util.Arrays;
import threadcheck.runtime.Identities.Identity;

/** The runs that have one state, the same variables bound, and one object for one of those. */
final class Runs {
    final int variable;
    final int state;
    final int bound;
    /** The object's next list. */
    final Runs next;
    Run[] all = new Run[1];
    int size;

    private Runs(int variable, Run run, Runs next) {
        this.variable = variable;
        state = run.state;
        bound = run.bound;
        this.next = next;
    }

    /** Null if there has been none. */
    static Runs of(Identity object, int variable, int state, int bound) {
        Runs runs = object == null ? null : object.runs;
        while (runs != null && (runs.variable != variable || runs.state != state || runs.bound != bound)) {
            runs = runs.next;
        }
        return runs;
    }

    /** The list in which a run belongs. */
    static Runs of(Identity object, int variable, Run run) {
        Runs runs = of(object, variable, run.state, run.bound);
        if (runs == null) {
            runs = new Runs(variable, run, object.runs);
            object.runs = runs;
        }
        return runs;
    }

    /** The shortest list of these variables' objects, or null if one has none. */
    static Runs shortest(Identity[] binding, int variables, int state, int bound) {
        Runs shortest = null;
        for (int rest = variables; rest != 0; rest &= rest - 1) {
            int variable = Integer.numberOfTrailingZeros(rest);
            Runs runs = of(binding[variable], variable, state, bound);
            if (runs == null) {
                return null;
            }
            shortest = shortest == null || runs.size < shortest.size ? runs : shortest;
        }
        return shortest;
    }

    void add(Run run) {
        if (size == all.length) {
            all = Arrays.copyOf(all, 2 * size);
        }
        run.positions[variable] = size;
        all[size++] = run;
    }

    /** The last run takes its place. */
    void remove(Run run) {
        Run last = all[--size];
        last.positions[variable] = run.positions[variable];
        all[last.positions[variable]] = last;
        all[size] = null;
        if (size < all.length / 4) {
            all = Arrays.copyOf(all, all.length / 2);
        }
    }
}
