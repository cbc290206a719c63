// broken: com.google.guava:guava:13.0.1
// fixed: com.google.guava:guava:14.0
// report: The fix made EventBus.register take a write lock.

import static support.Concurrently.together;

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
}
