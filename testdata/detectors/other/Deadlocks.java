import static cases.Cases.task;

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Never ends by itself. Its arguments are the kind of lock and the kind of thread. */
public class Deadlocks {
    static final CyclicBarrier BOTH_HOLD_ONE = new CyclicBarrier(2);
    final Lock lock = new ReentrantLock();

    void blocks(Deadlocks other) throws Exception {
        synchronized (this) { BOTH_HOLD_ONE.await(); synchronized (other) {} }
    }

    synchronized void methods(Deadlocks other) throws Exception { BOTH_HOLD_ONE.await(); other.enter(); }
    synchronized void enter() {}

    void locks(Deadlocks other) throws Exception { lock.lock(); BOTH_HOLD_ONE.await(); other.lock.lock(); }

    void take(String kind, Deadlocks other) throws Exception {
        if (kind.equals("blocks")) blocks(other);
        else if (kind.equals("methods")) methods(other);
        else locks(other);
    }

    static Thread start(String kind, Runnable body) throws Exception {
        if (kind.equals("virtual")) return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Deadlocks a = new Deadlocks(), b = new Deadlocks();
        if (args[0].equals("join")) synchronized (a) { start(args[1], a::enter).join(); }
        start(args[1], task(() -> a.take(args[0], b)));
        start(args[1], task(() -> b.take(args[0], a))).join();
    }
}
