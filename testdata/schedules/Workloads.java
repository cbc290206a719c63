import java.util.concurrent.atomic.AtomicInteger;

/** Safe programs that are about the size of the search. */
public class Workloads {
    static class Cell { int value; }

    /** No two threads share an object. */
    static class Disjoint extends Harness {
        static Work on(Cell own) { return () -> { own.value++; own.value++; }; }
        void run() throws Exception { together(on(new Cell()), on(new Cell()), on(new Cell()), on(new Cell())); }
    }

    /** The same, small enough for the search without reduction to end. */
    static class SmallDisjoint extends Harness {
        static Work on(Cell own) { return () -> own.value++; }
        void run() throws Exception { together(on(new Cell()), on(new Cell())); }
    }

    /** Each thread works on its own object, and adds the result to a shared total. */
    static class Mixed extends Harness {
        final AtomicInteger total = new AtomicInteger();
        Work on(Cell own) { return () -> { own.value++; own.value++; total.addAndGet(own.value); }; }
        void run() throws Exception { together(on(new Cell()), on(new Cell())); check(total.get() == 4); }
    }

    /** Every order of eight steps has its own output: 8! / (3! 3! 2!) = 560. */
    static class Orders extends Harness {
        static Work prints(String name, int times) { return () -> { for (int i = 0; i < times; i++) System.out.print(name); }; }
        void run() throws Exception { together(prints("a", 3), prints("b", 3), prints("c", 2)); }
    }

    /** The same, with so much work in each schedule that further JVMs join in. */
    static class LongOrders extends Orders {
        void run() throws Exception { java.math.BigInteger.valueOf(7).pow(100_000); super.run(); }
    }

    /** Each thread locks and counts in an object of its own, which only the alias analysis knows. */
    static class Confined extends Harness {
        static class Tally { volatile int count; synchronized void add() { count++; } }
        volatile int total;
        void work() { Tally own = new Tally(); for (int i = 0; i < 200; i++) own.add(); for (int i = 0; i < 5; i++) total = i; }
        void run() throws Exception { together(this::work, this::work); }
    }

    /** Nothing can be reduced: 12! / (4! 4! 4!) = 34,650 schedules. */
    static class Contended extends Harness {
        final AtomicInteger total = new AtomicInteger();
        void add() { for (int i = 0; i < 4; i++) total.incrementAndGet(); }
        void run() throws Exception { together(this::add, this::add, this::add); }
    }
}
