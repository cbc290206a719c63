// jdk: 8 17 25
// jars: org.jetbrains:annotations:23.0.0
// config: non-blocking-threads = ["loop-.*"]
// config: allow-blocking-in = ["Blocking#loadSettings"]
import static cases.Cases.*;
import static java.util.concurrent.TimeUnit.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import org.jetbrains.annotations.NonBlocking;
import threadcheck.testing.Turns;

/** Calls on a thread that must not block. Its executor's idle wait is no finding. */
public class Blocking {
    static final ExecutorService LOOP = Executors.newSingleThreadExecutor(body -> new Thread(body, "loop-1"));
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public static void main(String[] args) {
        runAll(Blocking.class);
        LOOP.shutdown();
    }

    private static void onLoop(Job job) throws Exception { LOOP.submit(task(job)).get(); }

    /** Runs {@code release} here once the job waits. */
    private static void onLoop(Job job, Job release) throws Exception {
        Thread loop = LOOP.submit(Thread::currentThread).get();
        Turns turns = new Turns();
        Future<?> done = LOOP.submit(task(() -> { turns.next(); job.run(); }));
        turns.await(1);
        awaitWaiting(loop);
        task(release).run();
        done.get();
    }

    static void sleepingWaitingAndParking() throws Exception {
        Object monitor = new Object();
        onLoop(() -> Thread.sleep(1)); // blocks
        onLoop(() -> MILLISECONDS.sleep(1)); // blocks
        onLoop(() -> { synchronized (monitor) { monitor.wait(1); } }); // blocks
        onLoop(() -> { LockSupport.parkNanos(1_000_000); LockSupport.parkNanos(1_000_000); }); // blocks
    }

    static void joining() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        Thread thread = start(end::await);
        onLoop(() -> thread.join(), end::countDown); // blocks
    }

    static void synchronisers() throws Exception {
        CompletableFuture<Integer> future = new CompletableFuture<>();
        onLoop(() -> future.get(), () -> future.complete(1)); // blocks
        CountDownLatch latch = new CountDownLatch(1);
        onLoop(() -> latch.await(), latch::countDown); // blocks
        Semaphore permits = new Semaphore(0);
        onLoop(() -> permits.acquire(), permits::release); // blocks
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        onLoop(() -> queue.take(), () -> queue.add(1)); // blocks
        Lock lock = new ReentrantLock();
        lock.lock();
        onLoop(() -> { lock.lock(); lock.unlock(); }, lock::unlock); // blocks
    }

    static void files() throws Exception {
        Path path = Paths.get("data.txt");
        onLoop(() -> Files.write(path, new byte[8])); // blocks
        onLoop(() -> Files.readAllBytes(path)); // blocks
        try (InputStream in = new FileInputStream("data.txt");
                OutputStream out = new FileOutputStream("data.txt", true);
                RandomAccessFile file = new RandomAccessFile("data.txt", "r");
                FileChannel channel = FileChannel.open(path);
                BufferedReader reader = Files.newBufferedReader(path)) {
            onLoop(() -> in.read()); // blocks
            onLoop(() -> out.write(1)); // blocks
            onLoop(() -> file.readInt()); // blocks
            onLoop(() -> channel.read(ByteBuffer.allocate(1))); // blocks
            onLoop(() -> reader.readLine()); // blocks
        }
    }

    static void sockets() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, LOOPBACK); Socket client = new Socket()) {
            server.setSoTimeout(5);
            onLoop(() -> { try { server.accept(); } catch (SocketTimeoutException expected) {} }); // blocks
            onLoop(() -> client.connect(server.getLocalSocketAddress())); // blocks
            client.setSoTimeout(5);
            InputStream in = client.getInputStream();
            onLoop(() -> { try { in.read(); } catch (SocketTimeoutException expected) {} }); // blocks
            onLoop(() -> SocketChannel.open(server.getLocalSocketAddress()).close()); // blocks
        }
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        Thread writer = start(() -> { Thread.sleep(30); pipe.sink().write(ByteBuffer.allocate(1)); });
        onLoop(() -> pipe.source().read(ByteBuffer.allocate(1))); // blocks
        writer.join();
        PipedOutputStream out = new PipedOutputStream();
        PipedInputStream in = new PipedInputStream(out);
        onLoop(() -> in.read(), () -> { out.write(1); out.flush(); }); // blocks
    }

    static void processes() throws Exception {
        Process process = new ProcessBuilder("cat").start();
        onLoop(() -> process.waitFor(5, MILLISECONDS)); // blocks
        process.getOutputStream().write(1);
        process.getOutputStream().flush();
        onLoop(() -> process.getInputStream().read()); // blocks
        process.getOutputStream().close();
        process.waitFor();
    }

    @NonBlocking
    private static void promisesNotToBlock() throws Exception {
        Thread.sleep(1); // blocks
    }

    static void nonBlockingMethodOnAnyThread() throws Exception {
        promisesNotToBlock();
        Thread.sleep(1);
    }

    // On one line, so that the call and the method's entry are the same place.
    @org.jetbrains.annotations.Blocking private static void query() {} static void blockingMethod() throws Exception { onLoop(() -> query()); } // blocks

    // No finding

    @org.jetbrains.annotations.Blocking
    private static void otherQuery() {}

    static void otherThreadsMayBlock() throws Exception {
        Thread thread = new Thread(task(() -> { Thread.sleep(1); otherQuery(); }), "worker-loop-1");
        thread.start();
        thread.join();
    }

    static void noNeedToWait() throws Exception {
        Thread ended = start(() -> {});
        ended.join();
        onLoop(() -> {
            CompletableFuture.completedFuture(1).get();
            FutureTask<Integer> task = new FutureTask<>(() -> 1);
            task.run();
            task.get();
            new Semaphore(1).acquire();
            new CountDownLatch(0).await();
            new ReentrantLock().lock();
            BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
            queue.put(1);
            queue.take();
            ended.join();
            new ByteArrayInputStream(new byte[1]).read();
        });
    }

    static void nonBlockingChannels() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
                SocketChannel client = SocketChannel.open(server.getLocalAddress());
                Selector selector = Selector.open()) {
            Pipe pipe = Pipe.open();
            server.configureBlocking(false);
            client.configureBlocking(false);
            pipe.source().configureBlocking(false);
            onLoop(() -> {
                client.write(ByteBuffer.allocate(1));
                client.read(ByteBuffer.allocate(1));
                server.accept();
                pipe.source().read(ByteBuffer.allocate(1));
                selector.selectNow();
            });
        }
    }

    static class LoadedLate {}

    static void classLoadingAndConsole() throws Exception {
        onLoop(() -> {
            use(new LoadedLate());
            Class.forName("org.jetbrains.annotations.Nls");
            System.out.println("to the console");
            System.err.println("to the console");
        });
    }

    private static void loadSettings() throws Exception { pause(); }
    private static void pause() throws Exception { Thread.sleep(1); }

    static void allowed() throws Exception {
        onLoop(() -> loadSettings());
    }

    static void idleScheduledExecutor() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1, body -> new Thread(body, "loop-2"));
        pool.schedule(() -> {}, 20, MILLISECONDS).get();
        pool.shutdown();
    }

    /** The loop's own wait is no finding, but that of a task in it is. */
    static void handWrittenLoop() throws Exception {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        Thread loop = new Thread(() -> {
            try {
                while (true) queue.take().run();
            } catch (InterruptedException stopped) {}
        }, "loop-3");
        loop.start();
        awaitWaiting(loop);
        queue.add(task(() -> new LinkedBlockingQueue<>().poll(20, MILLISECONDS))); // blocks
        queue.add(loop::interrupt);
        loop.join();
    }
}
