// Modules with collections, locks, arrays and integers.
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;
import threadcheck.verify.*;
import threadcheck.verify.AbstractSet;

@Verified(Plugin.THEOREM)
@AbstractInt("Depth = words.size()")
@Invariant("words != null && forall int i: 0 <= i && i < words.size() => words[i] != null")
final class Pile {
    private final List<String> words = new ArrayList<>();

    @Ensures("Depth' == 0")
    Pile() {}

    @Requires("word != null")
    @Modifies("Depth")
    @Ensures("Depth' == Depth + 1")
    void push(String word) { words.add(word); }

    @Requires("Depth > 0")
    @Modifies("Depth")
    @Ensures("Depth' == Depth - 1 && result != null")
    String pop() { return words.remove(words.size() - 1); }

    String first() { return words.get(0); } // refuted: the index is within the list

    int letters() {
        int sum = 0;
        for (String word : words) sum += word.length();
        return sum;
    }

    List<String> all() { return words; } // refuted: no other code has what `words` holds
}

@Verified(Plugin.THEOREM)
final class Dealer {
    @Requires("pile != null")
    @Modifies("pile.Depth")
    @Ensures("pile.Depth' == pile.Depth + 2")
    static void deal(Pile pile) {
        pile.push("a");
        pile.push("b");
    }

    @Requires("pile != null && pile.Depth == 1")
    @Modifies("pile.Depth")
    static void overdraw(Pile pile) { pile.pop(); pile.pop(); } // refuted: `Depth > 0`
}

@Verified(Plugin.THEOREM)
@AbstractSet("Present = { Guest g | g in guests }")
@Invariant("guests != null && seats != null && lock != null")
final class Party {
    static final class Guest {}

    private final Set<Guest> guests = new HashSet<>();
    private final Map<String, Integer> seats = new HashMap<>();
    private final ReentrantLock lock = new ReentrantLock();

    @Requires("guest != null")
    @Modifies("Present")
    @Ensures("Present' == Present + guest")
    void enter(Guest guest, String name) {
        lock.lock();
        try {
            guests.add(guest);
            seats.put(name, 1);
        } finally {
            lock.unlock();
        }
    }

    @Requires("guest != null")
    @Ensures("result <=> guest in Present")
    boolean has(Guest guest) { return guests.contains(guest); }

    @Requires("guest != null")
    @Modifies("Present")
    @Ensures("Present' == Present")
    void leave(Guest guest) { guests.remove(guest); } // refuted: `Present' == Present`
}

@Verified(Plugin.THEOREM)
@AbstractInt("Length = used")
@Invariant("slots != null && 0 < slots.length && slots.length <= 4096")
@Invariant("0 <= start && start < slots.length && 0 <= used && used <= slots.length")
final class Ring {
    private final long[] slots;
    private int start;
    private int used;

    @Requires("0 < capacity && capacity <= 4096")
    Ring(int capacity) { slots = new long[capacity]; }

    @Modifies("Length")
    @Ensures("Length' == Length + (result ? 1 : 0)")
    boolean offer(long value) {
        if (used == slots.length) return false;
        slots[(start + used) % slots.length] = value;
        used++;
        return true;
    }

    @Requires("Length > 0")
    @Modifies("Length")
    @Ensures("Length' == Length - 1")
    long take() {
        long value = slots[start];
        start = (start + 1) % slots.length;
        used--;
        return value;
    }
}

@Verified(Plugin.THEOREM)
final class Rows {
    @Requires("row != null")
    @Ensures("result >= 0 => result < row.length && row[result] == wanted")
    static int find(int[] row, int wanted) {
        for (int i = 0; i < row.length; i++) {
            if (row[i] == wanted) return i;
        }
        return -1;
    }

    @Requires("row != null && row.length >= 2")
    @Ensures("row'[0] == row[1] && row'[1] == row[0]")
    static void swap(int[] row) {
        int first = row[0];
        row[0] = row[1];
        row[1] = first;
    }

    @Requires("row != null && row.length >= 1")
    @Ensures("row'[0] == row[0]")
    static void wipe(int[] row) { Arrays.fill(row, 0); } // refuted: `row'[0] == row[0]`

    @Ensures("result > 0")
    static int positive(int number) {
        if (number <= 0) throw new IllegalArgumentException("not positive: " + number);
        return number;
    }
}
