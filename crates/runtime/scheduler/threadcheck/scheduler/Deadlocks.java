package threadcheck.scheduler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Decides, when no thread can run, whether the program has ended or hangs. */
final class Deadlocks {
    private Deadlocks() {}

    static void check(Execution run) {
        if (run.failures.mayHang || !hangs(run)) {
            return;
        }
        List<Actor> stuck = new ArrayList<>();
        Set<String> places = new TreeSet<>();
        for (Actor actor : run.live) {
            StackTraceElement frame = Stacks.innermost(actor.thread.getStackTrace());
            // A pool's idle worker has no part in it, and whoever only joins another thread is not the cause.
            if (frame != null || actor.number == 0 || actor.pending.holder() != null) {
                stuck.add(actor);
                places.add(actor.pending.verb.equals("joins") ? "" : Stacks.at(frame));
            }
        }
        places.remove("");
        Failures.Failure failure = run.failures.add("deadlock", places.toString());
        if (failure != null && run.options.explains) {
            for (Actor actor : stuck) {
                if (actor.pending.touches != null) {
                    actor.pending.touches.location.isContended = true;
                }
            }
            Story story = new Story(run, null);
            story.fill(failure, "", Collections.<String>emptyList(), new StackTraceElement[0]);
            List<Map<String, Object>> lines = new ArrayList<>();
            for (Actor actor : stuck) {
                lines.add(story.waiting(actor.pending));
            }
            failure.words.put("steps", lines);
        }
    }

    /** Daemons and idle workers may be left waiting, and after a test any thread that is not in a cycle of locks. */
    private static boolean hangs(Execution run) {
        boolean hangs = !run.actors.get(0).hasEnded;
        for (Actor actor : run.live) {
            if (run.options.isTest) {
                hangs |= isInCycle(run, actor);
            } else if (!hangs && !actor.thread.isDaemon()) {
                hangs = actor.pending.holder() != null || Stacks.hasOwnCode(actor.thread.getStackTrace());
            }
        }
        return hangs;
    }

    private static boolean isInCycle(Execution run, Actor first) {
        Actor actor = first;
        for (int links = 0; links < run.live.size() && actor != null && !actor.hasEnded; links++) {
            actor = run.actorOf(actor.pending.holder());
            if (actor == first) {
                return true;
            }
        }
        return false;
    }
}
