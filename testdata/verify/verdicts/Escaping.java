// Ways in which a method comes to run without what its callers seem to give it.
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;
import threadcheck.predicates.*;

@interface GuardedBy {
    String value();
}

class Task {
    @GuardedBy("this") public void run() {} // unknown: it is started as it requires
}

class Heir extends Task implements Runnable {}

interface Painting extends Runnable {
    @Override @OnlyEventThread @threadcheck.SuppressSubtypingWarning void run();
}

class Lambdas {
    @OnlyEventThread static void paint() {}

    static Runnable later() { return (Painting) () -> paint(); } // unknown: it is started as it requires
}

class Base {
    static final Object LOCK = new Object();

    Base() { start(); }

    @GuardedBy("Base.LOCK") void start() {}
}

class Counter {
    @GuardedBy("Base.LOCK") static int made;
}

class Derived extends Base {
    @Override @GuardedBy("Base.LOCK") void start() { Counter.made = 1; } // refuted: the write of Counter.made
}

class Callbacks {
    private static final ReentrantLock ALL = new ReentrantLock();
    private final ReentrantLock lock = new ReentrantLock();
    @GuardedBy("lock") private int value;

    @NotHolding("ALL") static void slow() {}

    public static void main(String[] arguments) {
        List.of(ALL).forEach(Lock::lock);
        slow(); // unknown: @NotHolding
    }

    void twice() {
        lock.lock();
        List.of(1, 2).forEach(round -> {
            value = round; // unknown: the write of Callbacks.value
            if (round == 1) lock.unlock();
        });
    }

    void kept(CompletableFuture<Integer> future) {
        future.thenRun(lock::unlock);
        lock.lock();
        future.complete(1);
        value = 3; // unknown: the write of Callbacks.value
    }

    void notHeld() {
        try {
            lock.unlock();
        } catch (IllegalMonitorStateException expected) {
            value = 4; // unknown: the write of Callbacks.value
        }
    }
}

class Owner implements Cloneable {
    private Part part;

    static final class Part {
        final Owner owner;
        @GuardedBy("owner") int size;

        Part(Owner owner) { this.owner = owner; }
    }

    synchronized void renew() { part = new Part(this); }

    synchronized void shrink() { part.size = 0; } // unknown: the write of Owner$Part.size
}

class Threads {
    @GuardedBy("this") private int stops;

    @NotEventThread static void slow() {}

    void start() {
        new Thread() {
            @Override public void interrupt() { stops = 1; } // refuted: the write of Threads.stops
        }.start();
    }

    static void work() {
        SwingUtilities.invokeLater(() -> new SwingWorker<Void, Void>() {
            @Override protected Void doInBackground() { slow(); return null; } // unknown: @NotEventThread
        }.run());
    }
}

@OnlyEventThread
class Launched {
    public static void main(String[] arguments) {} // unknown: it is started as it requires
}

class Wrapped {
    @GuardedBy("this") private int value;

    private <V> V locked(Supplier<V> task) { synchronized (this) { return task.get(); } }

    private void run(Runnable task) { locked(() -> { task.run(); return null; }); }

    void set() { run(() -> value = 1); } // unknown: the write of Wrapped.value
}
