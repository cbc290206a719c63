// libraries: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.11.0 org.jetbrains:annotations:23.0.0 org.jetbrains.kotlin:kotlin-stdlib:2.2.20
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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
}
