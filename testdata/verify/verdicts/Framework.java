// Overflow, escapes, callbacks, frames and overrides in modules.
import threadcheck.verify.*;

@Verified(Plugin.THEOREM)
class Arithmetic {
    @Ensures("result == a + b")
    static int sum(int a, int b) { return a + b; } // refuted: result == a + b

    @Requires("0 <= a && a <= b")
    @Ensures("a <= result && result <= b")
    static int middle(int a, int b) { return (a + b) >>> 1; }

    @Requires("a == -7")
    @Ensures("result == -315")
    static int signs(int a) { return a / 2 * 100 + a % 2 * 10 + (a >> 1) + (byte) 255; }

    static int ratio(int a, int b) { return a / b; } // refuted: divisor

    static String cast(Object any) { return (String) any; } // refuted: cast to String

    @Ensures("result == 0")
    static int bits(int a, int b) { return (a & b) - (b & a); } // unknown: operation on bits

    @Requires("n >= 0")
    @Ensures("result == n")
    static int count(int n) {
        int i = 0;
        while (i < n) i++;
        return i;
    }

    @Ensures("result < 100")
    static int far(int n) {
        int i = 0;
        while (i < n) i++;
        return i; // unknown: no short run refutes it
    }

    @Ensures("result == 1")
    static int caught(boolean fails) {
        try {
            if (fails) throw new IllegalStateException("no");
            return 1;
        } catch (RuntimeException expected) {
            return 2; // refuted: result == 1
        }
    }
}

@Verified(Plugin.THEOREM)
@Invariant("data != null && data.length == 1 && data[0] >= 0")
@Lemma("data[0] + 1 > 0")
final class Escapes {
    private int[] data = new int[1];

    int[] leak() { return data; } // refuted: no other code has what `data` holds

    int[] copy() { return java.util.Arrays.copyOf(data, 1); }

    @Requires("given != null")
    void adopt(int[] given) { if (given.length == 1 && given[0] == 0) data = given; } // refuted: no other code has

    @Requires("other != null")
    void meddle(Escapes other) { other.data = new int[1]; } // unknown: this instance's

    @Requires("listener != null")
    void tell(Runnable listener) {
        data[0] = -1;
        listener.run(); // unknown: may call back
        data[0] = 0;
    } // unknown: is unchanged

    void fail() {
        data[0] = -1;
        throw new IllegalStateException(); // refuted: when the method throws
    }
}

@AbstractBoolean("On")
interface Switch {
    @Modifies("On")
    @Ensures("On'")
    void turnOn();
}

@Verified(Plugin.FLAG)
@AbstractBoolean("On = isOn")
final class Lamp implements Switch {
    private boolean isOn;

    public void turnOn() { isOn = true; }

    void toggle() { isOn = !isOn; } // refuted: `Switch.On` is unchanged
}

@Verified(Plugin.FLAG)
@AbstractBoolean("On = level > 0")
final class Dimmer implements Switch {
    private int level;

    @Requires("On")
    @Modifies("On")
    public void turnOn() { level = Math.max(level, 0); } // refuted: @Ensures of Switch.turnOn()
}

final class Stranger implements Switch {
    public void turnOn() {} // unknown: its class is not @Verified
}

@Verified(Plugin.FLAG)
final class Hand {
    @Requires("a != null && b != null")
    @Modifies({"a.On", "b.On"})
    @Ensures("b.On' && a.On'")
    static void both(Lamp a, Lamp b) {
        a.turnOn();
        b.turnOn();
    }

    @Requires("a != null && b != null")
    @Modifies("a.On")
    static void wrong(Lamp a, Lamp b) { b.turnOn(); } // refuted: is unchanged
}

@Verified(Plugin.FLAG)
@AbstractSet("Red = { Open o | o.isRed }")
final class Open { // unknown: other code can write `isRed`
    public boolean isRed;
}

@Verified(Plugin.FLAG)
@Invariant("count > 0")
@Lemma(value = "count < 10", assumed = true)
final class Unstarted { // refuted: from the start
    private static int count;
}

@Verified(Plugin.THEOREM)
final class Referred implements java.util.function.IntConsumer {
    @Requires("n >= 0")
    private static void set(int n) {} // unknown: has a reference to it

    static java.util.function.IntConsumer setter() { return Referred::set; }

    @Requires("n >= 0")
    public void accept(int n) {} // unknown: which has no contract
}

@Verified(Plugin.THEOREM)
@Invariant("size > 0")
final class Aborted {
    static Aborted last;
    private int size;

    Aborted(int wanted) {
        last = this;
        if (wanted <= 0) throw new IllegalArgumentException(); // unknown: whose constructor throws
        size = wanted;
    }
}

@Verified(Plugin.THEOREM)
@Invariant("size >= 0")
final class Copied implements Cloneable { // unknown: `clone()`
    private int size;

    void describe(Object detail) {
        size = -1;
        new AssertionError(detail); // unknown: may call back
        size = 0;
    } // unknown: may call back
}

interface Positive {
    @Ensures("result > 0")
    int get();
}

class Negative {
    public int get() { return -1; }
}

final class Heir extends Negative implements Positive {} // unknown: it has the method from Negative

@Verified(Plugin.THEOREM)
final class Outer {
    private static final int[] TABLE = {1, 2};
    private int count;

    public final class Inner {
        public int count() { return count; }
    }

    static int first() { return TABLE[0]; } // unknown: what the final `TABLE` holds

    @Requires("items != null")
    static java.util.function.IntSupplier later(int[] items) {
        return () -> items.length; // unknown: what a lambda captures
    }
}
