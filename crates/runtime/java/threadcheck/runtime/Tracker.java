package threadcheck.runtime;

import java.util.ArrayList;
import java.util.List;
import threadcheck.runtime.Identities.Identity;

/**
 * Runs one protocol's machine on every binding's slice of the events. A run binds a variable only
 * when an event moves it, and an event visits only the runs that it moves.
 */
final class Tracker {
    private final Machine machine;
    private final Identities objects = new Identities();
    /** Holds the runs that an event can move without sharing a variable with them. */
    private final Identity loose = Identities.nobody();
    /** Stands for any object that has been collected. */
    private final Identity gone = Identities.nobody();
    /** For each symbol, how many loose runs it moves. */
    private final int[] looseCounts;

    /** For each symbol, the variables at which its events have to look for runs. These sets only grow. */
    private final int[] keys;
    /** By state and set of bound variables, whether there has been such a run. */
    private final boolean[][] isSeen;

    private final List<Run> affected = new ArrayList<>();
    private final List<Run> successors = new ArrayList<>();

    Tracker(Machine machine) {
        this.machine = machine;
        looseCounts = new int[machine.names.length];
        keys = new int[machine.names.length];
        isSeen = new boolean[machine.states][1 << machine.variables];
        for (long states = machine.initial; states != 0; states &= states - 1) {
            add(new Run(Long.numberOfTrailingZeros(states), new Identity[machine.variables], 0, null, null));
        }
    }

    /** Whether an event may move a run that has its object with this index. It spares most events the lock. */
    boolean mayAffect(int symbol, int index, Object object) {
        return looseCounts[symbol] != 0
                || (keys[symbol] & 1 << machine.parameters[symbol][index]) != 0 && objects.find(object) != null;
    }

    boolean canBeExpected(int symbol) {
        return (machine.expectable & 1L << symbol) != 0;
    }

    /** Returns the earlier events if this one is a violation, and otherwise null. */
    synchronized List<String> fire(int symbol, Object[] given, String site, String about) {
        for (Identity dead = objects.poll(); dead != null; dead = objects.poll()) {
            forget(dead);
        }
        int[] variables = machine.parameters[symbol];
        Identity[] event = new Identity[machine.variables];
        for (int index = 0; index < given.length; index++) {
            event[variables[index]] = objects.find(given[index]);
        }
        affected.clear();
        successors.clear();
        collect(loose, machine.variables, symbol, event);
        for (int variable : variables) {
            collect(event[variable], variable, symbol, event);
        }
        for (int index = 0; index < given.length && !affected.isEmpty(); index++) {
            if (event[variables[index]] == null) {
                event[variables[index]] = objects.findOrAdd(given[index]);
            }
        }
        Run violating = null;
        for (Run run : affected) {
            if (move(run, symbol, event, site, about) && violating == null) {
                violating = run;
            }
        }
        for (Run successor : successors) {
            if (!isKnown(successor)) {
                add(successor);
            }
        }
        for (Run run : affected) {
            release(run.binding);
        }
        release(event);
        return violating == null ? null : History.lines(violating.history);
    }

    /** A weak reference costs the collector time only as long as the table has it. */
    private void release(Identity[] binding) {
        for (Identity object : binding) {
            if (object != null && object.uses == 0 && !object.isExcluded) {
                objects.remove(object);
            }
        }
    }

    /** A list is taken up at the first variable that it shares with the event. */
    private void collect(Identity object, int variable, int symbol, Identity[] event) {
        for (Runs own = object == null ? null : object.runs; own != null; own = own.next) {
            int shared = own.bound & machine.domains[symbol];
            boolean isFirst = Integer.numberOfTrailingZeros(shared | 1 << machine.variables) == variable;
            if (own.variable == variable && isFirst && (machine.sensitive[symbol] & 1L << own.state) != 0) {
                Runs runs = shared == 0 ? own : Runs.shortest(event, shared, own.state, own.bound);
                for (int index = 0; runs != null && index < runs.size; index++) {
                    if (runs.all[index].agrees(event, shared)) {
                        affected.add(runs.all[index]);
                    }
                }
            }
        }
    }

    /** Returns whether that is a violation. */
    private boolean move(Run run, int symbol, Identity[] event, String site, String about) {
        int domain = machine.domains[symbol];
        int bound = run.bound | domain;
        Identity[] binding = bound == run.bound ? run.binding : join(run.binding, event);
        if (bound != run.bound && isExcluded(run, binding, bound)) {
            return false;
        }
        long targets = machine.targets[symbol][run.state];
        for (long states = targets & ~(1L << run.state); states != 0; states &= states - 1) {
            int state = Long.numberOfTrailingZeros(states);
            if (machine.canViolate(state, 0)) {
                boolean excludes = run.exclusions != null && run.exclusions.reachBeyond(bound);
                History history = new History(machine.names[symbol], site, about, run.history);
                successors.add(new Run(state, binding, bound, history, excludes ? new Exclusions(run.exclusions) : null));
            }
        }
        if ((targets & 1L << run.state) == 0) {
            if (bound == run.bound) {
                remove(run);
            } else {
                run.exclusions = run.exclusions == null ? new Exclusions(null) : run.exclusions;
                run.exclusions.add(binding, domain);
                for (int variables = domain; variables != 0; variables &= variables - 1) {
                    binding[Integer.numberOfTrailingZeros(variables)].isExcluded = true;
                }
            }
        }
        return (targets & machine.violating) != 0;
    }

    private static Identity[] join(Identity[] binding, Identity[] event) {
        Identity[] both = binding.clone();
        for (int variable = 0; variable < both.length; variable++) {
            both[variable] = event[variable] == null ? both[variable] : event[variable];
        }
        return both;
    }

    private boolean isExcluded(Run run, Identity[] binding, int bound) {
        for (int symbol = 0; run.exclusions != null && symbol < machine.domains.length; symbol++) {
            int domain = machine.domains[symbol];
            if ((domain & ~bound) == 0 && run.exclusions.has(binding, domain)) {
                return true;
            }
        }
        return false;
    }

    /** Whether another run stands for all that this one does. */
    private boolean isKnown(Run run) {
        Runs alike = run.bound == 0 ? Runs.of(loose, machine.variables, run)
                : Runs.shortest(run.binding, run.bound, run.state, run.bound);
        for (int index = 0; alike != null && index < alike.size; index++) {
            Run other = alike.all[index];
            if (other.agrees(run.binding, run.bound) && Exclusions.isWithin(other.exclusions, run.exclusions)) {
                return true;
            }
        }
        return false;
    }

    private void add(Run run) {
        if (!isSeen[run.state][run.bound]) {
            isSeen[run.state][run.bound] = true;
            for (int symbol = 0; symbol < keys.length; symbol++) {
                if ((machine.sensitive[symbol] & 1L << run.state) != 0) {
                    keys[symbol] |= Integer.lowestOneBit(run.bound & machine.domains[symbol]);
                }
            }
        }
        for (int variables = run.bound; variables != 0; variables &= variables - 1) {
            int variable = Integer.numberOfTrailingZeros(variables);
            Runs.of(run.binding[variable], variable, run).add(run);
            run.binding[variable].uses++;
        }
        if (countAsLoose(run, 1)) {
            Runs.of(loose, machine.variables, run).add(run);
        }
    }

    private void remove(Run run) {
        for (int variables = run.bound; variables != 0; variables &= variables - 1) {
            int variable = Integer.numberOfTrailingZeros(variables);
            Runs.of(run.binding[variable], variable, run).remove(run);
            run.binding[variable].uses--;
        }
        if (countAsLoose(run, -1)) {
            Runs.of(loose, machine.variables, run).remove(run);
        }
    }

    private boolean countAsLoose(Run run, int change) {
        long strangers = machine.strangers(run.state, run.bound);
        for (long symbols = strangers; symbols != 0; symbols &= symbols - 1) {
            looseCounts[Long.numberOfTrailingZeros(symbols)] += change;
        }
        return strangers != 0;
    }

    /** Ends the runs that needed a collected object, and those that now differ in such objects alone. */
    private void forget(Identity dead) {
        for (Runs runs = dead.runs; runs != null; runs = runs.next) {
            for (int index = runs.size - 1; index >= 0; index--) {
                Run run = runs.all[index];
                int gone = run.gone();
                if (!machine.canViolate(run.state, gone)) {
                    remove(run);
                } else if (run.exclusions == null) {
                    remove(run);
                    outlive(run, gone);
                }
                release(run.binding);
            }
        }
    }

    /** No event can name a collected object, so one stand-in serves for all of them. */
    private void outlive(Run run, int gone) {
        Identity[] binding = run.binding.clone();
        for (int variables = gone; variables != 0; variables &= variables - 1) {
            binding[Integer.numberOfTrailingZeros(variables)] = this.gone;
        }
        Run heir = new Run(run.state, binding, run.bound, run.history, null);
        if (!isKnown(heir)) {
            add(heir);
        }
    }
}
