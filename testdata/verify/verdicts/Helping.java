// A thread that waits for the common pool runs that pool's tasks.
import java.awt.EventQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import threadcheck.predicates.NotEventThread;

class Helper {
    @NotEventThread
    private void load() {}

    void show() { EventQueue.invokeLater(() -> load()); } // refuted: @NotEventThread

    void start() {
        EventQueue.invokeLater(() -> {
            CompletableFuture.runAsync(() -> load()); // unknown: @NotEventThread
            ForkJoinPool.commonPool().awaitQuiescence(5, TimeUnit.SECONDS);
        });
    }
}
