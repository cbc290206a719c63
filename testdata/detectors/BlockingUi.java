// jdk: 17 25
// run: --preset no-blocking-ui
// java: -Djava.awt.headless=true
import static cases.Cases.*;

import java.nio.file.*;
import java.util.concurrent.*;
import javax.swing.SwingUtilities;

/** The preset makes the UI thread one that must not block. */
public class BlockingUi {
    public static void main(String[] args) { runAll(BlockingUi.class); }

    private static void onUi(Job job) throws Exception { SwingUtilities.invokeAndWait(task(job)); }

    static void blocks() throws Exception {
        onUi(() -> Thread.sleep(1)); // blocks
        onUi(() -> new CountDownLatch(1).await(20, TimeUnit.MILLISECONDS)); // blocks
        onUi(() -> Files.write(Paths.get("data.txt"), new byte[1])); // blocks
    }

    static void noNeedToWait() throws Exception {
        onUi(() -> CompletableFuture.completedFuture(1).get());
        onUi(() -> new Semaphore(1).acquire());
        onUi(() -> System.out.println("to the console"));
    }

    static void idleBetweenEvents() throws Exception {
        onUi(() -> {});
        Thread.sleep(20);
        onUi(() -> {});
    }
}
