import java.awt.EventQueue;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Hand-offs under one fixed schedule. A task runs when the program waits for it, or else after the driver's call has
 * returned. It runs on the real event thread or on a real other thread.
 */
public final class ProbedThreads {
    private static final Executor BACKGROUND = Executors.newCachedThreadPool();

    private ProbedThreads() {}

    public static void invokeLater(Runnable code) {
        Run.current.pending.add(task(code, true, null));
    }

    public static void invokeAndWait(Runnable code) throws InterruptedException, InvocationTargetException {
        if (EventQueue.isDispatchThread()) {
            // The JDK throws an Error here.
            Run.current.isObstructed = true;
            EventQueue.invokeAndWait(code);
        }
        if (isInterrupted()) {
            invokeLater(code);
            throw new InterruptedException();
        }
        Throwable thrown = await(code, true);
        if (thrown != null) {
            throw new InvocationTargetException(thrown);
        }
    }

    public static void submit(Runnable code) {
        Run.current.pending.add(task(code, false, null));
    }

    public static void store(Runnable code) {
        Run.current.stored.add(task(code, false, null));
    }

    public static void start(Thread thread) {
        Run.current.pending.add(task(thread, false, thread));
    }

    public static void join(Thread thread) throws InterruptedException {
        if (isInterrupted()) {
            throw new InterruptedException();
        }
        awaitPending(thread);
    }

    public static CompletableFuture<Void> runAsync(Runnable code) {
        List<Runnable> submitted = new ArrayList<>();
        CompletableFuture<Void> future = CompletableFuture.runAsync(code, submitted::add);
        Run.current.pending.add(task(submitted.get(0), false, future));
        return future;
    }

    public static CompletableFuture<Void> runAsync(Runnable code, Executor executor) {
        return CompletableFuture.runAsync(code, executor);
    }

    /** Starts a supplier that has no effects. It may be done before the caller adds the next stage. */
    public static <T> CompletableFuture<T> supplyAsync(Supplier<T> supplier) {
        if (Run.current.happens("the future is done at once")) {
            return CompletableFuture.completedFuture(supplier.get());
        }
        return CompletableFuture.supplyAsync(supplier, ProbedThreads::submit);
    }

    public static void join(CompletableFuture<Void> future) {
        awaitPending(future);
        future.join();
    }

    /** Runs the tasks that were handed off. The thread that calls this holds no lock. */
    static void runPending() {
        Run run = Run.current;
        while (!run.pending.isEmpty() && !run.isStopped) {
            Run.Task task = run.pending.remove();
            run.pathHasFailed = task.hasFailed();
            runOutside(task.code(), task.onEventThread());
        }
    }

    /** Runs code for the driver, which holds no lock, and then releases the locks that the code has left held. */
    static void runOutside(Runnable code, boolean onEventThread) {
        if (onEventThread == EventQueue.isDispatchThread()) {
            runToEnd(code);
        } else if (onEventThread) {
            runOn(EventQueue::invokeLater, code);
        } else {
            // The driver's loop occupies the event thread, which a task would otherwise be free to wait for.
            Run.current.eventThreadWaits = true;
            runOn(BACKGROUND, code);
            Run.current.eventThreadWaits = false;
        }
        ProbedLocks.releaseStamps();
    }

    private static Run.Task task(Runnable code, boolean onEventThread, Object handle) {
        return new Run.Task(code, onEventThread, Run.current.pathHasFailed, handle);
    }

    private static boolean isInterrupted() {
        boolean happens = Run.current.happens("interrupted");
        if (happens) {
            Thread.interrupted();
        }
        return happens;
    }

    private static void awaitPending(Object handle) {
        Run.Task task = Run.current.pending.stream().filter(each -> each.handle() == handle).findAny().orElseThrow();
        Run.current.pending.remove(task);
        await(task.code(), false);
    }

    /** Runs code on another thread while the program's thread waits, and returns what it has thrown. */
    private static Throwable await(Runnable code, boolean onEventThread) {
        Run run = Run.current;
        boolean isInitialising = run.builder != null && run.constructed == null;
        if (isInitialising || (onEventThread && run.eventThreadWaits)) {
            throw run.deadlock();
        }
        List<Object> blockedBefore = run.blockedMonitors;
        boolean waitedBefore = run.eventThreadWaits;
        run.blockedMonitors = new ArrayList<>(blockedBefore);
        run.monitors.stream().filter(Thread::holdsLock).forEach(run.blockedMonitors::add);
        run.eventThreadWaits |= EventQueue.isDispatchThread();
        Throwable thrown = runOn(onEventThread ? EventQueue::invokeLater : BACKGROUND, code);
        run.blockedMonitors = blockedBefore;
        run.eventThreadWaits = waitedBefore;
        if (run.isStopped) {
            throw run.stop();
        }
        return thrown;
    }

    private static Throwable runOn(Executor executor, Runnable code) {
        // Posting an event must not see, or lose, the program's interrupt.
        boolean wasInterrupted = Thread.interrupted();
        Throwable thrown = CompletableFuture.supplyAsync(() -> runToEnd(code), executor).join();
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        return thrown;
    }

    private static Throwable runToEnd(Runnable code) {
        try {
            code.run();
            return null;
        } catch (LinkageError | VirtualMachineError error) {
            throw new Run.OracleFault(error.toString());
        } catch (RuntimeException | Error thrown) {
            return thrown;
        } finally {
            Thread.interrupted();
            ProbedLocks.releaseOwned();
        }
    }
}
