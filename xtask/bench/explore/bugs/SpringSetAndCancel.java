// broken: org.springframework:spring-core:4.3.5.RELEASE
// fixed: org.springframework:spring-core:4.3.7.RELEASE
// report: The fix made SettableListenableFuture.set complete its task in one step.

import static support.Concurrently.together;

import org.springframework.util.concurrent.SettableListenableFuture;

/**
 * A future stores its value and completes in two steps, so setting it and cancelling it can both
 * report success.
 */
public final class SpringSetAndCancel {
    private SpringSetAndCancel() {}

    public static void main(String[] args) throws Exception {
        SettableListenableFuture<String> future = new SettableListenableFuture<>();
        boolean[] won = new boolean[2];
        together(() -> won[0] = future.set("value"), () -> won[1] = future.cancel(false));
        if (won[0] == won[1]) {
            throw new AssertionError("Both set and cancel returned " + won[0] + ".");
        }
    }
}
