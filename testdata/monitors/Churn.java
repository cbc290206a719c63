import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import threadcheck.ThreadCheck;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** Tracks many short-lived objects on several threads, and prints the heap that is left after each tenth. */
public class Churn {
    @Protocol("lend, finish, use; initial free: finish -> free, use -> free, lend -> lent; lent: use -> lent, finish -> done; done: use -> bad; final bad;")
    static class Lease {
        @Before("call(* Churn.lend(..)) && args(owner, item)")
        static void lend(Object owner, Object item) {}

        @Before("call(* Churn.finish(..)) && args(item)")
        static void finish(Object item) {}

        @Before("call(* Churn.use(..)) && args(item)")
        static void use(Object item) {}
    }

    static void lend(Object owner, Object item) {}
    static void finish(Object item) {}
    static void use(Object item) {}

    static final List<String> OWNER = new ArrayList<>(List.of("a", "b"));

    static void work(int count) {
        for (int round = 0; round < count; round++) {
            Object item = new Object();
            lend(OWNER, item);
            use(item);
            finish(item);
            if (round % 1000 == 0) {
                use(item);
            }
            Iterator<String> abandoned = OWNER.iterator();
            abandoned.next();
        }
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger violations = new AtomicInteger();
        ThreadCheck.addHandler(violation -> violations.incrementAndGet());
        Object item = new Object();
        WeakReference<Object> weak = new WeakReference<>(item);
        lend(OWNER, item);
        item = null;
        System.gc();
        System.out.println("collected: " + (weak.get() == null));
        for (int tenth = 0; tenth < 10; tenth++) {
            Thread other = new Thread(() -> work(Integer.parseInt(args[0]) / 20));
            other.start();
            work(Integer.parseInt(args[0]) / 20);
            other.join();
            // An event lets go of what has been collected.
            System.gc();
            Thread.sleep(50);
            work(1);
            System.gc();
            System.out.println("kilobytes: " + (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1000);
        }
        System.out.println("violations: " + violations);
    }
}
