package threadcheck.runtime;

import java.util.Arrays;
import threadcheck.runtime.Identities.Identity;

/** The runs in one state that have one object for one variable. An object's lists are chained. */
final class Runs {
    private final int variable;
    private final int state;
    final Runs next;
    Run[] all = new Run[1];
    int size;

    Runs(int variable, int state, Runs next) {
        this.variable = variable;
        this.state = state;
        this.next = next;
    }

    /** Null if there has been none. */
    static Runs of(Identity object, int variable, int state) {
        Runs runs = object == null ? null : object.runs;
        while (runs != null && (runs.variable != variable || runs.state != state)) {
            runs = runs.next;
        }
        return runs;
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
