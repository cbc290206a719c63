import java.awt.EventQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * Stands for outside code. It calls one entry with every combination of thread, arguments, earlier setter calls and
 * held locks, and then runs the tasks that the entry has handed off or stored.
 */
final class Driver {
    private static final int[] NUMBERS = {1, 0, 2, -1};
    private static final List<Executor> EXECUTORS =
        List.of(Runnable::run, ProbedThreads::submit, ProbedThreads::invokeLater);
    private static final List<String> EXECUTOR_NAMES = List.of("direct", "pooled", "event thread");

    private record Hold(Guard guard, Subject owner, String ownerName) {}

    private final Subject prototype;
    private final Method entry;
    private final int index;
    private final Inputs inputs;
    private final Observations observations;
    /** For each stored task and its inputs, the decisions of the one run that goes on to fire it in every way. */
    private final Map<List<Object>, List<Integer>> firingRuns = new HashMap<>();
    private Choices choices;
    private Run run;
    private boolean holdsAnyLock;

    private Driver(Program program, Subject prototype, int index, Observations observations) {
        this.prototype = prototype;
        this.entry = program.methods.get(index);
        this.index = index;
        this.inputs = new Inputs(program, entry);
        this.observations = observations;
    }

    /** Runs every entry of a program. The calling thread must be named "main". */
    static Observations observe(Program program, Subject prototype) {
        Observations observations = new Observations();
        for (int index = 0; index < program.methods.size(); index++) {
            Method method = program.methods.get(index);
            if (!method.isEntry()) {
                continue;
            }
            Driver driver = new Driver(program, prototype, index, observations);
            if (method.kind != Method.Kind.LISTENER) {
                driver.explore();
            }
            if (method.kind != Method.Kind.MAIN) {
                CompletableFuture.runAsync(driver::explore, EventQueue::invokeLater).join();
            }
        }
        return observations;
    }

    private void explore() {
        choices = new Choices();
        firingRuns.clear();
        do {
            run = new Run(choices, observations);
            Run.current = run;
            holdsAnyLock = false;
            runOnce();
            account();
        } while (choices.advance());
        if (!choices.isExhaustive()) {
            observations.incomplete.addAll(inputs.sites);
        }
    }

    private void account() {
        if (Run.fault != null) {
            throw Run.fault;
        }
        observations.runs++;
        if (run.anySiteFailed) {
            observations.failingRuns++;
        }
        if (run.isDeadlocked || run.isObstructed) {
            observations.obstructed.addAll(inputs.sites);
        }

        // A deadlock on a lock that the driver chose to hold hides nothing, as another run does without that lock.
        if (run.isDeadlocked && (!holdsAnyLock || entry.rule != null)) {
            observations.incomplete.addAll(inputs.sites);
        }
    }

    private void runOnce() {
        boolean onEventThread = EventQueue.isDispatchThread();
        boolean makesOwnObjects = entry.kind == Method.Kind.MAIN || entry.kind == Method.Kind.INITIALISER;
        boolean hasArguments = entry.kind != Method.Kind.INITIALISER && entry.kind != Method.Kind.LISTENER;
        boolean a = hasArguments && inputs.mentions("a") && choices.flip("a");
        boolean b = hasArguments && inputs.mentions("b") && choices.flip("b");
        int n = NUMBERS[hasArguments && inputs.mentions("n") ? choices.choose("n", NUMBERS.length) : 0];
        run.tell(entry.name, " on ", threadName(onEventThread), " with a = ", a, ", b = ", b, ", n = ", n);

        Subject self = create("self", !makesOwnObjects);
        Subject second = create("the second object", !makesOwnObjects && inputs.hasSecondObject());
        Subject other = makesOwnObjects || !inputs.mentions("other") ? second : chooseObject("other", second, self);
        if (entry.kind == Method.Kind.INITIALISER) {
            self.prepare(false, self, Runnable::run);
        } else {
            prepare(self, second, makesOwnObjects);
        }

        List<Hold> holds = possibleHolds(self, second, makesOwnObjects);
        List<Hold> holdsOnEntry = switch (entry.kind) {
            case MAIN -> List.of();
            case INITIALISER -> holds.stream().filter(hold -> hold.guard() == Guard.CLASS).toList();
            default -> holds;
        };
        boolean selfIsNull = entry.kind == Method.Kind.STATIC && inputs.hasHandlers() && run.happens("self is null");
        Subject receiver = selfIsNull ? null : self;
        int inputCount = choices.decisions().size();
        call(holdsOnEntry, () -> prototype.call(index, receiver, a, b, n, other), onEventThread);
        fireStoredTask(holds, inputCount);
    }

    private Subject create(String name, boolean mayBeDerived) {
        boolean isDerived = mayBeDerived && inputs.hasOverrides && choices.flip("class");
        if (isDerived) {
            run.tell(", ", name, " is Derived");
        }
        return prototype.create(isDerived);
    }

    private Subject chooseObject(String name, Subject second, Subject self) {
        int choice = choices.choose(name, inputs.hasHandlers() ? 3 : 2);
        run.tell(", ", name, " = ", List.of("the second object", "self", "null").get(choice));
        return choice == 0 ? second : choice == 1 ? self : null;
    }

    /** Calls the setters. Of their effects, only a static flag can reach an entry that makes its own objects. */
    private void prepare(Subject self, Subject second, boolean makesOwnObjects) {
        boolean isArmed = inputs.mentions("armed") && run.happens("after arm(true)");
        boolean hasSecondFlag = inputs.mentions("armed") && inputs.hasSecondObject() && !makesOwnObjects;
        boolean isSecondArmed = hasSecondFlag && run.happens("the second object's flag differs") ? !isArmed : isArmed;
        Subject cursor = !makesOwnObjects && inputs.mentions("cursor") ? chooseObject("cursor", second, self) : self;
        int executor = 0;
        if (!makesOwnObjects && inputs.mentions("executor")) {
            executor = choices.choose("executor", EXECUTORS.size());
            run.tell(", executor = ", EXECUTOR_NAMES.get(executor));
        }
        Subject mirroredCursor = cursor == null ? null : cursor == self ? second : self;
        second.prepare(isSecondArmed, mirroredCursor, EXECUTORS.get(executor));
        self.prepare(isArmed, cursor, EXECUTORS.get(executor));
    }

    private List<Hold> possibleHolds(Subject self, Subject second, boolean makesOwnObjects) {
        List<Hold> holds = new ArrayList<>();
        for (Guard guard : inputs.guards) {
            if (guard.isStatic()) {
                holds.add(new Hold(guard, self, "self"));
            } else if (!makesOwnObjects) {
                holds.add(new Hold(guard, self, "self"));
                if (inputs.hasSecondObject()) {
                    holds.add(new Hold(guard, second, "second"));
                }
            }
        }
        return holds;
    }

    /** Fires one of the stored tasks. To save runs, it does so after only one choice of the entry's locks. */
    private void fireStoredTask(List<Hold> holds, int inputCount) {
        if (run.stored.isEmpty() || run.isStopped) {
            return;
        }
        List<Integer> decisions = choices.decisions();
        List<Object> key = new ArrayList<>(decisions.subList(0, inputCount));
        for (Run.Task task : run.stored) {
            key.add(task.code().getClass());
            key.add(task.hasFailed());
        }
        if (!firingRuns.computeIfAbsent(key, unused -> decisions).equals(decisions)) {
            return;
        }

        // A task that is fired may store further ones, and each of those gets its turn too.
        int first = 0;
        while (first < run.stored.size() && !run.isStopped) {
            int chosen = first + choices.choose("task", run.stored.size() - first);
            first = run.stored.size();
            Run.Task task = run.stored.get(chosen);
            boolean onEventThread = choices.flip("thread");
            run.tell("; then fire(", chosen, ") on ", threadName(onEventThread));
            run.pathHasFailed = task.hasFailed();
            call(holds, task.code(), onEventThread);
        }
    }

    private void call(List<Hold> holds, Runnable code, boolean onEventThread) {
        ProbedThreads.runOutside(() -> holding(holds, code), onEventThread);
        run.builder = null;
        ProbedThreads.runPending();
    }

    /** Takes some of the locks and runs the code. The explicit ones are released when the call has ended. */
    private void holding(List<Hold> holds, Runnable code) {
        if (holds.isEmpty()) {
            code.run();
            return;
        }
        Hold hold = holds.get(0);
        List<Hold> rest = holds.subList(1, holds.size());
        Guard guard = hold.guard();
        boolean hasSides = guard.kind == Guard.Kind.READ_WRITE || guard.kind == Guard.Kind.STAMPED;
        int mode = choices.choose("lock", hasSides ? 3 : 2);
        if (mode == 0) {
            holding(rest, code);
            return;
        }
        boolean reads = mode == 2;
        Object lock = hold.owner().lockOf(guard.ordinal());
        holdsAnyLock = true;
        run.tell(reads ? ", reading under " : ", holding ", guard.expression, " of ", hold.ownerName());
        if (guard.kind == Guard.Kind.MONITOR) {
            synchronized (ProbedLocks.enter(lock)) {
                holding(rest, code);
            }
        } else {
            sideOf(lock, reads).lock();
            holding(rest, code);
        }
    }

    private static Lock sideOf(Object lock, boolean reads) {
        if (lock instanceof Lock exclusive) {
            return exclusive;
        }
        ReadWriteLock sides = lock instanceof StampedLock stamped ? stamped.asReadWriteLock() : (ReadWriteLock) lock;
        return reads ? sides.readLock() : sides.writeLock();
    }

    private static String threadName(boolean isEventThread) {
        return isEventThread ? "the event thread" : "an ordinary thread";
    }
}
