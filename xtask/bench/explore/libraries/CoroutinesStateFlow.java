// libraries: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.11.0 org.jetbrains:annotations:23.0.0 org.jetbrains.kotlin:kotlin-stdlib:2.2.20
import static support.Concurrently.both;
import static support.Concurrently.expect;

import kotlinx.coroutines.flow.MutableStateFlow;
import kotlinx.coroutines.flow.StateFlowKt;
import support.Concurrently.Action;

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
}
