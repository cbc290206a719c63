import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Enumerates, depth first, every sequence of decisions that the runs of one entry ask for. If there are too many, it
 * goes on with a random sample.
 */
final class Choices {
    private static final int SYSTEMATIC_RUNS = 3000;
    private static final int SAMPLED_RUNS = 500;

    private record Choice(String name, int value, int bound) {}

    private final List<Choice> path = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(0);
    private int position;
    private int runs;

    int choose(String name, int bound) {
        if (position == path.size()) {
            path.add(new Choice(name, isExhaustive() ? 0 : random.nextInt(bound), bound));
        }
        Choice choice = path.get(position++);
        if (choice.bound() != bound) {
            throw new Run.OracleFault("a run is not repeatable at the choice of " + name);
        }
        return choice.value();
    }

    boolean flip(String name) {
        return choose(name, 2) == 1;
    }

    /** Moves on to the next run, and tells whether there is one. */
    boolean advance() {
        position = 0;
        runs++;
        if (!isExhaustive()) {
            path.clear();
            return runs < SYSTEMATIC_RUNS + SAMPLED_RUNS;
        }
        while (!path.isEmpty()) {
            Choice last = path.remove(path.size() - 1);
            if (last.value() + 1 < last.bound()) {
                path.add(new Choice(last.name(), last.value() + 1, last.bound()));
                return true;
            }
        }
        return false;
    }

    boolean isExhaustive() {
        return runs < SYSTEMATIC_RUNS;
    }

    /** Returns the decisions so far, which identify this point of the run. */
    List<Integer> decisions() {
        List<Integer> values = new ArrayList<>();
        for (Choice choice : path.subList(0, position)) {
            values.add(choice.value());
        }
        return values;
    }
}
