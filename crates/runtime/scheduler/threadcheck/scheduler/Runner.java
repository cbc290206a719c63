package threadcheck.scheduler;

import java.io.IOException;
import java.util.List;

/** Runs one schedule from the controller's thread, watches over it, and clears up after it. */
final class Runner {
    private static final long TICK_NANOS = 100_000_000;
    /**
     * A thread that stands still in the JVM or in native code for so long waits for something that is not scheduled.
     */
    private static final int TICKS_UNTIL_BLOCKED = 20;
    private static final int TICKS_TO_STOP = 10;

    private Runner() {}

    /** Returns false if a thread is left that cannot be ended, so that this JVM can run no more schedules. */
    static boolean perform(Execution run) {
        FreshLoader fresh = run.facts.reloads ? new FreshLoader(run.options.path) : null;
        ClassLoader loader = fresh != null ? fresh : ClassLoader.getSystemClassLoader();
        FreshLoader.current = fresh;
        Thread main = new Thread(new Runnable() {
            @Override
            public void run() {
                try {
                    run.options.program.run(loader);
                } catch (Throwable thrown) {
                    Failures.fails(thrown);
                }
            }
        }, "main");
        main.setContextClassLoader(loader);
        Identities.ofStatic(main, Thread.class, 0);
        run.threadIds.put(main, 1L);
        Actor first = run.add(main);
        Execution.current = run;
        first.giveTurn();
        main.start();
        boolean isClean = await(run);
        while (isClean && !run.live.isEmpty()) {
            Actor next = toUnwind(run.live);
            if (next != null) {
                next.giveTurn();
            }
            isClean = next != null && await(run);
        }
        run.failures.settle();
        if (isClean) {
            StaticState.restore();
            close(fresh);
        }
        return isClean;
    }

    private static void close(FreshLoader loader) {
        try {
            if (loader != null) {
                loader.close();
            }
        } catch (IOException ignored) {
            // Its files were only read.
        }
    }

    /** A thread in a real {@code wait} can leave it only when the monitor is free. The latest thread goes first. */
    private static Actor toUnwind(List<Actor> live) {
        for (int at = live.size() - 1; at >= 0; at--) {
            if (live.get(at).waitsOn == null || live.get(at).pending.canBeEnded()) {
                return live.get(at);
            }
        }
        return null;
    }

    private static boolean await(Execution run) {
        int progress = run.progress;
        int stillFor = 0;
        int lateFor = 0;
        for (long nextTick = System.nanoTime() + TICK_NANOS; !run.awaitController(TICK_NANOS); ) {
            Actor running = Actor.running;
            if (System.nanoTime() < nextTick || running == null || run.options.isDebugged) {
                continue;
            }
            nextTick = System.nanoTime() + TICK_NANOS;
            run.isLate |= System.nanoTime() > run.options.deadline;
            lateFor += run.isLate ? 1 : 0;
            StackTraceElement[] stack = progress == run.progress ? running.thread.getStackTrace() : null;
            stillFor = stack != null && isBlocked(running, stack) ? stillFor + 1 : 0;
            progress = run.progress;
            if (stillFor == TICKS_UNTIL_BLOCKED && !run.isOver) {
                List<StackTraceElement> inJdk = Stacks.inJdk(stack);
                StackTraceElement callee = inJdk.isEmpty() ? null : inJdk.get(inJdk.size() - 1);
                String name = callee == null ? "the JVM" : callee.getClassName() + "." + callee.getMethodName();
                run.unknown.add("a thread blocks in " + name + Stacks.at(Stacks.innermost(stack))
                        + ", which is not scheduled");
            }
            if (stillFor == TICKS_UNTIL_BLOCKED || lateFor == TICKS_TO_STOP) {
                run.isCut = true;
                return false;
            }
        }
        return true;
    }

    /** What is unscheduled may well wait for a process, such as the one that rewrites classes. */
    private static boolean isBlocked(Actor running, StackTraceElement[] stack) {
        Thread.State state = running.thread.getState();
        if (running.unscheduled > 0 && !running.run.isOver) {
            return state == Thread.State.BLOCKED;
        }
        return state != Thread.State.RUNNABLE || stack.length > 0 && stack[0].isNativeMethod();
    }
}
