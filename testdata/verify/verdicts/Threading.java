// Rules of methods, through calls, locks and hand-offs.
import java.awt.EventQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import threadcheck.Combine;
import threadcheck.predicates.*;

public class Threading {
    @Combine(Combine.Mode.OR)
    @interface UiOrLoader {
        OnlyEventThread ui() default @OnlyEventThread;
        OnlyThreadWithName loader() default @OnlyThreadWithName("loader");
    }

    private final ReentrantLock lock = new ReentrantLock();

    @OnlyEventThread static void paint() {}
    @NotEventThread static void fetch() {}
    @UiOrLoader static void load() {}
    @OnlySynchronizedThis void update() {}
    @NotSynchronizedThis void announce() {}
    @Holding("lock") void count() {}

    private static void helper() { paint(); } // refuted: it is the body of a new thread
    private static void onUi() { load(); }
    private static boolean isUi() { return EventQueue.isDispatchThread(); }
    private static void either(boolean direct) { if (direct) paint(); } // unknown: Threading.background

    @OnlyEventThread static void click() {
        onUi();
        fetch(); // refuted: Threading.click() has @OnlyEventThread
    }

    @OnlyThreadWithName("worker") static void work() { load(); } // unknown: @UiOrLoader

    @NotEventThread @OnlyThreadWithName("worker") static void compound() { load(); } // refuted: @UiOrLoader

    @NotEventThread static void background(Executor executor) {
        if (EventQueue.isDispatchThread()) paint();
        if (isUi()) paint();
        either(false);
        EventQueue.invokeLater(() -> paint());
        EventQueue.invokeLater(() -> fetch()); // refuted: it is handed to the event thread
        executor.execute(() -> paint()); // unknown: @OnlyEventThread
        new Thread(() -> load(), "loader").start();
        new Thread(() -> helper()).start();
    }

    void locks(Threading other) {
        synchronized (this) {
            update();
            other.update(); // unknown: @OnlySynchronizedThis
            announce(); // refuted: @NotSynchronizedThis
        }
        announce(); // unknown: other code can call it
        lock.lock();
        try { count(); } finally { lock.unlock(); }
        if (lock.tryLock()) { count(); lock.unlock(); }
    }

    private static void demandUi() {
        if (!EventQueue.isDispatchThread()) throw new IllegalStateException();
    }

    void neverBroken() {
        EventQueue.invokeLater(new Thread(() -> paint())); // unknown: @OnlyEventThread
        new Thread(() -> { demandUi(); paint(); }).start();
    }

    private void acquire() { lock.lock(); }

    public static void main(String[] args) {
        Threading own = new Threading();
        own.update(); // refuted: the program starts there
        own.acquire();
        own.count();
    }
}
