package threadcheck.runtime;

import threadcheck.runtime.Identities.Identity;

/** One path through a machine. It stands for every way to bind its other variables, but the excluded. */
final class Run {
    final int state;
    /** By variable, with null for one that is not bound. */
    final Identity[] binding;
    final int bound;
    final History history;
    /** Null if there are none. */
    Exclusions exclusions;
    /** Where it stands in the list of each variable's object, and last in the tracker's own list. */
    final int[] positions;

    Run(int state, Identity[] binding, int bound, History history, Exclusions exclusions) {
        this.state = state;
        this.binding = binding;
        this.bound = bound;
        this.history = history;
        this.exclusions = exclusions;
        positions = new int[binding.length + 1];
    }

    boolean agrees(Identity[] other, int variables) {
        for (int rest = variables; rest != 0; rest &= rest - 1) {
            int variable = Integer.numberOfTrailingZeros(rest);
            if (binding[variable] != other[variable]) {
                return false;
            }
        }
        return true;
    }

    /** The variables whose objects have been collected. */
    int gone() {
        int gone = 0;
        for (int variable = 0; variable < binding.length; variable++) {
            gone |= binding[variable] != null && binding[variable].get() == null ? 1 << variable : 0;
        }
        return gone;
    }
}
