// broken: com.google.guava:guava:13.0.1
// fixed: com.google.guava:guava:14.0
// report: The fix made EventBus.register take a write lock.

import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;

/**
 * Two threads that register the first listeners of an event type each create a set of handlers, and
 * one set replaces the other.
 */
public final class GuavaEventBusRegister {
    private GuavaEventBusRegister() {}

    public static void main(String[] args) throws Exception {
        EventBus bus = new EventBus();
        Listener first = new Listener();
        Listener second = new Listener();
        together(() -> bus.register(first), () -> bus.register(second));
        bus.post("event");
        if (first.events != 1 || second.events != 1) {
            throw new AssertionError("A listener missed the event.");
        }
    }

    public static final class Listener {
        int events;

        @Subscribe
        public void on(String event) {
            events++;
        }
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
