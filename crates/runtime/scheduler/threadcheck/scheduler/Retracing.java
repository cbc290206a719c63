package threadcheck.scheduler;

import java.util.List;

/**
 * One try at a schedule of version 1, which names the thread of each step. Those steps were the program's accesses
 * and calls, so only the order of the turns carries over. Each turn gets a random length that is no more than it had.
 */
final class Retracing extends Strategy {
    private final int[] choices;
    private long state;
    private int next;
    private int thread = -1;
    private int left;

    Retracing(int[] choices, int seed) {
        this.choices = choices;
        state = Chance.mix(seed);
    }

    @Override
    int choose(Execution run, int alternatives) {
        return (int) Math.floorMod(Chance.mix(++state), (long) alternatives);
    }

    @Override
    Actor pick(Execution run, List<Actor> enabled, Actor usual) {
        while (true) {
            Actor actor = Replay.numbered(enabled, thread);
            if (actor != null) {
                Site site = actor.pending.site;
                boolean wasOneStep = actor.stepsInCall > 0 && (site == null || site.role == Role.JDK);
                if (wasOneStep && actor.pending.isReady() && left <= 0 && choose(run, 8) > 0 || left-- > 0) {
                    return actor;
                }
            }
            if (next == choices.length) {
                thread = -1;
                return usual;
            }
            int first = next;
            thread = choices[first];
            while (next < choices.length && choices[next] == thread) {
                next++;
            }
            left = next - first - choose(run, 1 + choose(run, next - first + 1));
        }
    }
}
