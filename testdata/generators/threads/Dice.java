import java.util.List;
import java.util.SplittableRandom;

/** The random decisions for one seed. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> options) {
        return options.get(below(options.size()));
    }

    String oneOf(String... options) {
        return pick(List.of(options));
    }
}
