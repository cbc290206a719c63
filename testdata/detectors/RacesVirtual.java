// jdk: 25
// java: -Djdk.virtualThreadScheduler.parallelism=1
import static cases.Cases.*;

import threadcheck.testing.Turns;

/** Virtual threads are not ordered by the carrier that they share. */
public class RacesVirtual {
    public static void main(String[] args) { runAll(RacesVirtual.class); }

    static class Box { int value; }

    static void onOneCarrier() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        Thread first = Thread.startVirtualThread(() -> { turns.await(1); b.value = 1; turns.next(); }); // race
        Thread second = Thread.startVirtualThread(() -> { turns.await(2); use(b.value); }); // race
        turns.next();
        first.join();
        second.join();
    }

    static void withAPlatformThread() throws Exception {
        Box b = new Box();
        Turns turns = new Turns();
        Thread thread = Thread.startVirtualThread(task(() -> { b.value = 1; Thread.sleep(1); turns.next(); })); // race
        turns.await(1);
        b.value = 2; // race
        thread.join();
    }
}
