// libraries: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.11.0 org.jetbrains:annotations:23.0.0 org.jetbrains.kotlin:kotlin-stdlib:2.2.20
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import kotlinx.coroutines.flow.MutableStateFlow;
import kotlinx.coroutines.flow.StateFlowKt;

/**
 * Two threads increment a state flow twice each. The seeded bug is a lost update: getValue and then
 * setValue, in place of a loop on compareAndSet.
 */
public final class CoroutinesStateFlow {
    private CoroutinesStateFlow() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        MutableStateFlow<Integer> state = StateFlowKt.MutableStateFlow(0);
        Action twice = () -> {
            increment(state, broken);
            increment(state, broken);
        };
        both(twice, twice);
        expect(4, state.getValue());
    }

    private static void increment(MutableStateFlow<Integer> state, boolean broken) {
        if (broken) {
            state.setValue(state.getValue() + 1);
            return;
        }
        Integer seen;
        do {
            seen = state.getValue();
        } while (!state.compareAndSet(seen, seen + 1));
    }

    /** Runs the two actions in a thread each, joins the threads and rethrows a failure. */
    private static void both(Action first, Action second) throws Exception {
        FutureTask<Void> one = task(first);
        FutureTask<Void> two = task(second);
        Thread a = new Thread(one, "first");
        Thread b = new Thread(two, "second");
        a.start();
        b.start();
        a.join();
        b.join();
        try {
            one.get();
            two.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof Error) {
                throw (Error) failure.getCause();
            }
            throw (Exception) failure.getCause();
        }
    }

    private static FutureTask<Void> task(Action action) {
        return new FutureTask<>(() -> {
            action.run();
            return null;
        });
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    private interface Action {
        void run() throws Exception;
    }
}
