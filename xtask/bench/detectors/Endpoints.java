package detectors;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpServer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What the services do for each path. An endpoint has the name of the method that serves it. */
final class Endpoints {
    /** The one endpoint that a service moves off its event loop. */
    static final String ON_WORKER = "onWorker";
    static final long MILLIS = 50;

    enum Expected { QUIET, FINDING }

    interface Action {
        void run() throws Exception;
    }

    private record Endpoint(Expected expected, Action action) {}

    private static final class NotYetLoaded {
        static String greeting() { return Ascii.toUpperCase("hello"); }
    }

    private final Map<String, Endpoint> endpoints = new LinkedHashMap<>();
    private final ScheduledExecutorService background = Executors.newScheduledThreadPool(2);
    private final Queue<Socket> pool = new ConcurrentLinkedQueue<>();
    private final Path list;
    private final Path file;
    private final HttpServer slowServer;
    private final Process child;

    /** {@code list} gets a line for each endpoint that has answered: its name, and what is expected. */
    Endpoints(Path list) throws IOException {
        this.list = list;
        file = Files.writeString(Path.of(list + ".data"), "contents");
        slowServer = startSlowServer();
        pool.add(connectToSlowEcho());
        child = new ProcessBuilder("cat").start();

        add("ok", Expected.QUIET, this::ok);
        add("doneFuture", Expected.QUIET, this::doneFuture);
        add("freePermit", Expected.QUIET, this::freePermit);
        add("console", Expected.QUIET, this::console);
        add("newClass", Expected.QUIET, this::newClass);
        add(ON_WORKER, Expected.QUIET, this::onWorker);
        add("sleep", Expected.FINDING, this::sleep);
        add("objectWait", Expected.FINDING, this::objectWait);
        add("park", Expected.FINDING, this::park);
        add("timedPoll", Expected.FINDING, this::timedPoll);
        add("futureGet", Expected.FINDING, this::futureGet);
        add("threadJoin", Expected.FINDING, this::threadJoin);
        add("readString", Expected.FINDING, this::readString);
        add("streamRead", Expected.FINDING, this::streamRead);
        add("fileWrite", Expected.FINDING, this::fileWrite);
        add("openUrl", Expected.FINDING, this::openUrl);
        add("pooledSocket", Expected.FINDING, this::pooledSocket);
        add("librarySleep", Expected.FINDING, this::librarySleep);
        add("processWait", Expected.FINDING, this::processWait);
    }

    void add(String name, Expected expected, Action action) {
        endpoints.put(name, new Endpoint(expected, action));
    }

    /** Does the endpoint's work on this thread, and gives the body of the response. */
    String serve(String name) throws Exception {
        endpoints.get(name).action().run();
        return name;
    }

    /** Asks the service on this port for each endpoint once. */
    void callAll(int port) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Endpoint> entry : endpoints.entrySet()) {
            try (InputStream body = address(port, entry.getKey()).toURL().openStream()) {
                Workload.expect("bytes from " + entry.getKey(), entry.getKey().length(), body.readAllBytes().length);
            }
            lines.add(entry.getKey() + " " + entry.getValue().expected());
        }
        Files.write(list, lines);
    }

    void close() throws IOException {
        for (Socket socket : pool) {
            socket.close();
        }
        slowServer.stop(0);
        child.destroy();
        background.shutdown();
    }

    private void ok() {}

    private void doneFuture() {
        CompletableFuture.completedFuture("done").join();
    }

    private void freePermit() throws InterruptedException {
        new Semaphore(1).acquire();
    }

    private void console() {
        System.out.println("a line on the console");
    }

    private void newClass() {
        NotYetLoaded.greeting();
    }

    private void onWorker() throws InterruptedException {
        Thread.sleep(MILLIS);
    }

    private void sleep() throws InterruptedException {
        Thread.sleep(MILLIS);
    }

    private synchronized void objectWait() throws InterruptedException {
        wait(MILLIS);
    }

    private void park() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MILLIS));
    }

    private void timedPoll() throws InterruptedException {
        new LinkedBlockingQueue<String>().poll(MILLIS, TimeUnit.MILLISECONDS);
    }

    private void futureGet() throws InterruptedException, ExecutionException {
        background.schedule(() -> "late", MILLIS, TimeUnit.MILLISECONDS).get();
    }

    private void threadJoin() throws InterruptedException {
        Thread thread = new Thread(Endpoints::delay);
        thread.start();
        thread.join();
    }

    private void readString() throws IOException {
        Files.readString(file);
    }

    private void streamRead() throws IOException {
        try (InputStream stream = new FileInputStream(file.toFile())) {
            stream.read(new byte[64]);
        }
    }

    private void fileWrite() throws IOException {
        Files.writeString(file, "other contents");
    }

    private void openUrl() throws IOException {
        try (InputStream body = address(slowServer.getAddress().getPort(), "slow").toURL().openStream()) {
            body.readAllBytes();
        }
    }

    private void pooledSocket() throws IOException {
        Socket socket = pool.remove();
        socket.getOutputStream().write(7);
        Workload.expect("echo", 7, socket.getInputStream().read());
        pool.add(socket);
    }

    private void librarySleep() {
        Uninterruptibles.sleepUninterruptibly(MILLIS, TimeUnit.MILLISECONDS);
    }

    /** The child was started earlier, so that only the waiting can be reported. */
    private void processWait() throws InterruptedException {
        background.schedule(child::destroy, MILLIS, TimeUnit.MILLISECONDS);
        child.waitFor();
    }

    private static URI address(int port, String path) {
        return URI.create("http://" + Workload.LOOPBACK + ":" + port + "/" + path);
    }

    private static void delay() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MILLIS));
    }

    private static HttpServer startSlowServer() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(Workload.LOOPBACK, 0), 0);
        server.createContext("/", exchange -> {
            delay();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        return server;
    }

    private Socket connectToSlowEcho() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName(Workload.LOOPBACK))) {
            Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
            Socket accepted = listener.accept();
            Callable<Void> echoOnce = () -> {
                try (accepted) {
                    int received = accepted.getInputStream().read();
                    delay();
                    accepted.getOutputStream().write(received);
                }
                return null;
            };
            background.submit(echoOnce);
            return client;
        }
    }
}
