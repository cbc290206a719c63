package cases;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import threadcheck.testing.Turns;

/** Starts the threads of a case, with no order between them but that which the case makes. */
public final class Cases {
    public interface Job { void run() throws Throwable; }

    private static String current = "case";

    /** Runs each static method that has no parameter and is not private. */
    public static void runAll(Class<?> program) {
        Method[] methods = program.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            int modifiers = method.getModifiers();
            if (!Modifier.isStatic(modifiers) || Modifier.isPrivate(modifiers)) continue;
            if (method.isSynthetic() || method.getParameterCount() > 0) continue;
            current = method.getName();
            method.setAccessible(true);
            task(() -> method.invoke(null)).run();
        }
        System.out.println("all cases ran");
    }

    /** Runs each job on its own thread, all at once. */
    public static void together(Job... jobs) throws InterruptedException {
        run(false, jobs);
    }

    /** Runs each job on its own thread, one after another in time only. */
    public static void inTurn(Job... jobs) throws InterruptedException {
        run(true, jobs);
    }

    // Starting and ending a thread take locks in the JDK, so no job overlaps either.
    private static void run(boolean inTurn, Job[] jobs) throws InterruptedException {
        Turns turns = new Turns();
        Thread[] threads = new Thread[jobs.length];
        for (int i = 0; i < jobs.length; i++) {
            int index = i;
            Job job = jobs[i];
            threads[i] = new Thread(task(() -> {
                turns.await(inTurn ? index + 1 : 1);
                job.run();
                turns.await(index + 1);
                turns.next();
                turns.await(jobs.length + 1);
            }), current + "-" + i);
        }
        for (Thread thread : threads) thread.start();
        turns.next();
        for (Thread thread : threads) thread.join();
    }

    public static Thread start(Job job) {
        Thread thread = new Thread(task(job), current);
        thread.start();
        return thread;
    }

    /** A job that fails ends the program. */
    public static Runnable task(Job job) {
        return () -> {
            try {
                job.run();
            } catch (Throwable failure) {
                failure.printStackTrace();
                Runtime.getRuntime().halt(9);
            }
        };
    }

    public static void awaitWaiting(Thread thread) {
        while (true) {
            Thread.State state = thread.getState();
            if (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING) return;
            Thread.yield();
        }
    }

    public static void check(boolean holds) {
        if (!holds) throw new AssertionError();
    }

    public static void use(Object value) {}
}
