// Java that is easy to model wrongly. Each contract with a comment is false, or each fault can happen.
import java.util.*;
import threadcheck.verify.*;

@Verified(Plugin.THEOREM)
final class Width {
    final int value;

    Width(int value) { this.value = value; }
}

record Pair(int left, int right) {}

@Verified(Plugin.THEOREM)
final class Values {
    @Ensures("result == 0")
    static int finalField() { return new Width(7).value; } // unknown: the value of Width.value

    @Ensures("result == 0")
    static int component() { return new Pair(1, 2).right(); } // refuted: result == 0

    @Ensures("result == 2")
    static int rightComponent() { return new Pair(1, 2).right(); }

    @Ensures("result == 0")
    static float half() { return 0.5f; } // unknown: floating-point

    @Requires("x > 0")
    @Ensures("x >= 1")
    static void fraction(double x) {} // unknown: floating-point

    @Ensures("result")
    static boolean texts() { Object one = "x", other = "y"; return one != other; }

    static void message(int n) { assert n != 3 : "three"; } // refuted: the assertion holds

    @Ensures("result == 0")
    static int caught(int divisor) {
        try {
            return 0 / divisor;
        } catch (ArithmeticException zero) {
            return 0;
        }
    }

    static int rethrown(int divisor) {
        try {
            return 1 / divisor; // refuted: the divisor is not zero
        } catch (RuntimeException fault) {
            throw fault;
        }
    }

    static void store() { Object[] texts = new String[1]; texts[0] = new Object(); } // refuted: can hold the object

    @Requires("any != null && any.length > 0")
    static void storeAnywhere(Object[] any) { any[0] = "x"; } // unknown: may be one of a subclass

    static void fill(int end) { Arrays.fill(new int[3], 0, end, 1); } // refuted: `fill` stays within
}

@Verified(Plugin.THEOREM)
@Invariant("low == high")
final class Twins {
    private static int low;
    private static int high;

    static void add(int n) {
        low = n;
        Math.addExact(n, n); // unknown: may throw
        high = n;
    }

    static void useFragile() {
        low++;
        Fragile.touch(); // unknown: the initialiser of Fragile may throw
        high++;
    }

    static void useEnum() {
        low++;
        Object mode = Mode.ON;
        high++;
    }

    static Job job() {
        return new Job() {
            @Override void work() { low++; } // refuted: low == high
        };
    }
}

enum Mode { ON, OFF }

abstract class Job {
    abstract void work();
}

final class Fragile {
    static int divisor;
    static final int SHARE = 10 / divisor;

    static void touch() {}
}

final class Meddler {
    static { Level.raise(); }

    static void touch() {}
}

@Verified(Plugin.THEOREM)
final class Level {
    private static int level;

    static void raise() { level = 9; }

    @Ensures("result == 1")
    static int afterInitialiser() { level = 1; Meddler.touch(); return level; } // unknown: the initialiser of Meddler

    @Ensures("result == 1")
    static int afterKey() {
        level = 1;
        new HashSet<Object>().add(new Nosy());
        return level; // unknown: may call back
    }

    @Requires("n > 0")
    static void set(int n) { level = n; }
}

final class Nosy {
    @Override public int hashCode() { Level.raise(); return 0; }

    void misuse() { Level.set(0); } // unknown: its class is not @Verified

    @Ensures("result > 0")
    int boast() { return 0; } // unknown: its class is not @Verified

    Object pry() throws Exception { return Level.class.getDeclaredField("level"); } // unknown: reflection
}

interface Amount {
    @Ensures("result > 0")
    int of(int n);
}

@Verified(Plugin.THEOREM)
final class Amounts {
    static Amount good() { return n -> 1; }

    static Amount bad() { return n -> n; } // refuted: @Ensures of Amount.of(int)

    static Amount borrowed() { return Math::abs; } // unknown: the function keeps the contract
}
