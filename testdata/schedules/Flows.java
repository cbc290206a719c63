import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** After `O:` stand the objects that the line's write can go to, by the variables that they were made for. */
public class Flows {
    static class Cell { int value; Cell next; }
    static class Carrying extends RuntimeException { Cell cell; }
    interface Source { Cell get(); }
    static class First implements Source { final Cell first = new Cell(); public Cell get() { return first; } }
    static class Second implements Source { final Cell second = new Cell(); public Cell get() { return second; } }
    static class Late { static final Cell late = new Cell(); static { late.value = 1; } } // O: late
    static class Key { final Cell hashed = new Cell(); @Override public int hashCode() { return hashed.value = 1; } } // O: hashed

    static Cell same(Cell cell) { return cell; }
    static native Cell fromNative(Cell cell);

    public static void main(String[] args) throws Exception {
        Cell a = new Cell(), b = new Cell(), c = new Cell(), d = new Cell(), e = new Cell();
        Cell p = a;
        p.value = 1; // O: a
        p = b;
        p.value = 1; // O: b
        (args.length > 0 ? a : b).value = 1; // O: a b
        a.next = c;
        b.next = d;
        a.next.value = 1; // O: c
        for (p = a; p != null; p = p.next) p.value = 1; // O: a c
        same(a).value = 1; // O: a
        same(b).value = 1; // O: b
        Source source = new First();
        new Second();
        source.get().value = 1; // O: first
        Cell[][] grid = new Cell[1][1];
        grid[0][0] = d;
        grid[0][0].value = 1; // O: d
        List<Cell> left = new ArrayList<>(), right = new ArrayList<>();
        left.add(a);
        right.add(b);
        for (Cell cell : left) cell.value = 1; // O: a
        Map<Key, Cell> map = new HashMap<>();
        map.put(new Key(), c);
        for (Map.Entry<Key, Cell> entry : map.entrySet()) entry.getValue().value = 1; // O: c
        Supplier<Cell> captured = () -> b, made = Cell::new;
        captured.get().value = 1; // O: b
        made.get().value = 1; // O: Cell
        try {
            Carrying thrown = new Carrying();
            thrown.cell = d;
            throw thrown;
        } catch (Carrying caught) {
            caught.cell.value = 1; // O: d
        }
        Optional.of(e).ifPresent(cell -> cell.value = 1); // O: e
        Executors.newSingleThreadExecutor().submit(() -> Late.late.value = 2); // O: late
    }

    static class Reflects {
        static Cell known = new Cell();
        public static void main(String[] args) throws Exception {
            ((Cell) Reflects.class.getDeclaredField("known").get(null)).value = 1; // O: known
            known.value = 1; // O: known
        }
    }

    static class Native {
        public static void main(String[] args) {
            Cell given = new Cell(), kept = new Cell();
            fromNative(given).value = 1; // O: anything
            given.next.value = 1; // O: anything
            kept.value = 1; // O: kept
        }
    }

    static class Absent { static Cell get() { return null; } }

    static class Missing {
        public static void main(String[] args) {
            Absent.get().value = 1; // O: anything
        }
    }
}
