// libraries: org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.11.0 org.jetbrains:annotations:23.0.0 org.jetbrains.kotlin:kotlin-stdlib:2.2.20
import static support.Concurrently.both;
import static support.Concurrently.expect;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import kotlin.Unit;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.channels.BufferOverflow;
import kotlinx.coroutines.channels.Channel;
import kotlinx.coroutines.channels.ChannelKt;

/**
 * One thread sends two items through a buffered channel, and another receives them. The seeded bug
 * ends the channel with cancel in place of close, which discards the items that are not yet
 * received.
 */
public final class CoroutinesChannel {
    private CoroutinesChannel() {}

    public static void main(String[] args) throws Exception {
        boolean broken = args.length > 0 && args[0].equals("broken");
        Channel<Integer> channel = ChannelKt.Channel(2, BufferOverflow.SUSPEND, null);
        List<Integer> received = new ArrayList<>();
        both(() -> {
            send(channel, 1);
            send(channel, 2);
            if (broken) {
                channel.cancel(new CancellationException("done"));
            } else {
                channel.close(null);
            }
        }, () -> {
            received.add(receive(channel));
            received.add(receive(channel));
        });
        expect(List.of(1, 2), received);
    }

    private static void send(Channel<Integer> channel, int item) throws InterruptedException {
        BuildersKt.<Unit>runBlocking(
                EmptyCoroutineContext.INSTANCE, (scope, next) -> channel.send(item, next));
    }

    private static Integer receive(Channel<Integer> channel) throws InterruptedException {
        return BuildersKt.<Integer>runBlocking(
                EmptyCoroutineContext.INSTANCE, (scope, next) -> channel.receive(next));
    }
}
