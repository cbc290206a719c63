// libraries: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.11.0 org.jetbrains:annotations:23.0.0 org.jetbrains.kotlin:kotlin-stdlib:2.2.20
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CompletableDeferred;
import kotlinx.coroutines.CompletableDeferredKt;
import kotlinx.coroutines.Job;

/**
 * Two threads offer an answer to a deferred value and await it, and one of them must win. The
 * seeded bug is a check-then-act: isCompleted and then complete, in place of using the result of
 * complete.
 */
public final class CoroutinesDeferred {
    private CoroutinesDeferred() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        CompletableDeferred<String> answer = CompletableDeferredKt.CompletableDeferred((Job) null);
        Queue<String> winners = new ConcurrentLinkedQueue<>();
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        both(
                () -> seen.add(offer(answer, "one", winners, broken)),
                () -> seen.add(offer(answer, "two", winners, broken)));
        expect(1, winners.size());
        expect(List.of(winners.peek(), winners.peek()), new ArrayList<>(seen));
    }

    private static String offer(
            CompletableDeferred<String> answer, String value, Queue<String> winners, boolean broken)
            throws InterruptedException {
        if (broken) {
            if (!answer.isCompleted()) {
                answer.complete(value);
                winners.add(value);
            }
        } else if (answer.complete(value)) {
            winners.add(value);
        }
        return BuildersKt.<String>runBlocking(
                EmptyCoroutineContext.INSTANCE, (scope, next) -> answer.await(next));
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
