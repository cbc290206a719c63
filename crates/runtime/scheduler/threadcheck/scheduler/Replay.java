package threadcheck.scheduler;

import java.util.List;

/** Follows stored {@link Turns}. Where the program does not fit them, it goes on as closely as it can. */
final class Replay extends Strategy {
    private final int[] turns;
    private final int[] wakes;
    private int turn = -3;
    private int woken;

    Replay(int[] turns, int[] wakes) {
        this.turns = turns;
        this.wakes = wakes;
    }

    static Actor numbered(List<Actor> enabled, int number) {
        for (Actor actor : enabled) {
            if (actor.number == number) {
                return actor;
            }
        }
        return null;
    }

    @Override
    boolean needsSteps(Execution run) {
        return true;
    }

    @Override
    int choose(Execution run, int alternatives) {
        return woken < wakes.length ? Math.floorMod(wakes[woken++], alternatives) : 0;
    }

    @Override
    Actor pick(Execution run, List<Actor> enabled, Actor usual) {
        Actor actor = turn >= 0 && turn < turns.length ? numbered(enabled, turns[turn]) : null;
        if (actor != null && actor.pending.isReady() && !hasReachedEnd(actor)) {
            return actor;
        }
        for (turn = Math.min(turn + 3, turns.length); turn < turns.length; turn += 3) {
            actor = numbered(enabled, turns[turn]);
            if (actor != null) {
                return actor;
            }
        }
        return usual;
    }

    private boolean hasReachedEnd(Actor actor) {
        int calls = turns[turn + 1];
        int steps = turns[turn + 2];
        return actor.calls > calls
                || actor.calls == calls && steps != Turns.UNTIL_BLOCKED && actor.stepsInCall >= steps;
    }
}
