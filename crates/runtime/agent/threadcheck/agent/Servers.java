package threadcheck.agent;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The servers of this JVM. A server asks a class loader for further classes, and that loader may wait
 * for a thread which needs a server too. So no thread waits long for one: it starts another instead.
 */
final class Servers implements Runnable {
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(100);

    private final List<String> command;
    private final Host host;
    private final Deque<Server> idle = new ArrayDeque<>();
    private int busy;
    private volatile boolean isExiting;

    Servers(List<String> command, Host host) {
        this.command = command;
        this.host = host;
    }

    Server take() throws IOException {
        Server server = takeIdle();
        try {
            return server != null ? server : new Server(command, host);
        } catch (IOException | RuntimeException | Error failure) {
            giveBack(null);
            throw failure;
        }
    }

    private synchronized Server takeIdle() {
        boolean isInterrupted = false;
        long end = System.nanoTime() + PATIENCE;
        for (long left = PATIENCE; idle.isEmpty() && busy > 0 && left > 0; left = end - System.nanoTime()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException interrupt) {
                isInterrupted = true;
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
        busy++;
        // The latest knows the most classes.
        return idle.pollLast();
    }

    boolean isExiting() {
        return isExiting;
    }

    /** Takes null for a server that has failed. */
    void giveBack(Server server) {
        boolean isKept;
        synchronized (this) {
            busy--;
            isKept = server != null && !server.isFull && !isExiting;
            if (isKept) {
                idle.addLast(server);
            }
            notifyAll();
        }
        if (server != null && !isKept) {
            server.close();
        }
    }

    /** The JVM exits. A class that a shutdown hook loads after this gets a server of its own. */
    @Override
    public void run() {
        Server[] all;
        synchronized (this) {
            isExiting = true;
            all = idle.toArray(new Server[0]);
            idle.clear();
        }
        for (Server server : all) {
            server.close();
        }
    }
}
