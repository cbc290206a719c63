// State that two instances or two modules share. Each contract with a comment can be broken.
import java.util.HashSet;
import java.util.Set;
import threadcheck.verify.*;

@Verified(Plugin.THEOREM)
final class Scribbler {
    @Requires("page != null && page.length > 0")
    static void scribble(int[] page) { page[0] = 7; }
}

@Verified(Plugin.THEOREM)
final class Lender {
    @Ensures("result == 0")
    static int lend(int rounds) {
        int[] page = new int[1];
        for (int i = 0; i < rounds; i++) Scribbler.scribble(page);
        return page[0]; // unknown: result == 0
    }
}

@Verified(Plugin.THEOREM)
@Invariant("twin == null || twin == this || twin.age == 0")
final class Twin { // unknown: whatever other instances do
    private Twin twin;
    private int age;

    void grow() { age = 1; }
}

@Verified(Plugin.THEOREM)
@Invariant("0 <= limit")
@Invariant("load <= limit")
final class Limited { // unknown: whatever other instances do
    private static int limit;
    private int load;

    void fill() { load = limit; }

    static void lower() { limit = 0; }
}

@Verified(Plugin.THEOREM)
@Invariant("cells != null && cells.length == 1 && cells[0] == 0")
final class Bare { // unknown: whatever other code does
    public final int[] cells = new int[1];
}

@Verified(Plugin.THEOREM)
@AbstractInt("Count = count")
final class Tally {
    private int count;

    @Modifies("Count")
    void set() { count = 5; }
}

final class Latecomer {
    static { Shelf.tally.set(); }

    static void touch() {}
}

final class Shelf {
    static Tally tally;
}

@Verified(Plugin.THEOREM)
interface Step {
    void take();
}

class Stride {
    public void take() {}
}

final class Walk extends Stride implements Step {} // unknown: it has the method from Stride

final class Moody {
    int mood;

    @Override public int hashCode() { return mood; }
}

@Verified(Plugin.THEOREM)
final class Users {
    @Requires("tally != null")
    static void look(Tally tally) { Latecomer.touch(); } // unknown: the initialiser of Latecomer

    @Requires("key != null")
    @Ensures("result")
    static boolean findAgain(Moody key) {
        Set<Moody> keys = new HashSet<>();
        keys.add(key);
        key.mood++;
        return keys.contains(key); // unknown: is not modelled
    }
}

@Verified(Plugin.THEOREM)
@Invariant("!isBusy")
final class Busy {
    private static boolean isBusy;

    @Requires("step != null")
    static void during(Step step) {
        isBusy = true;
        step.take(); // unknown: may throw
        isBusy = false;
    }
}

interface Giver {
    @Ensures("result != null")
    Object give();
}

interface TextGiver {
    String give();
}

interface Both extends Giver, TextGiver {}

@Verified(Plugin.THEOREM)
final class Givers {
    static Both none() { return () -> null; } // refuted: @Ensures of Giver.give()
}

@Verified(Plugin.THEOREM)
@Invariant("level == 0")
final class Nest {
    private static int level;

    static class Visible {
        static void raise() { level = 2; } // refuted: level == 0
    }

    private static class Hidden {
        static void raise() { level = 2; }
    }
}

@Verified(Plugin.THEOREM)
@Invariant("cells != null && cells.length == 1")
final class Capturer {
    private final int[] cells = new int[1];

    void measure() {
        int[] same = cells;
        java.util.function.IntSupplier unused = () -> same.length; // unknown: the array is not null
    } // unknown: no other code has
}
