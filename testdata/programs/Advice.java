// jdk: 8 25
// warns: how a method reference is serialized
import static support.Check.*;
import static support.Trace.*;

import java.io.IOException;
import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import threadcheck.PredicateLink;
import threadcheck.monitor.*;
import threadcheck.predicates.*;

public class Advice {
    static class Door {
        final String name;

        Door(String name) {
            if (name == null) throw new IllegalArgumentException("nameless");
            this.name = name;
        }

        void open() {}
        void knock(Object visitor) {}
        void guarded() {}
        void vetoed() {}
        @OnlyThreadWithName("main") void checked() {}

        long push(long force) throws IOException {
            if (force < 0) throw new IOException("stuck");
            if (force == 0) throw new IllegalStateException("idle");
            return force * 2;
        }

        static long twice(long n) { return 2 * n; }
        static int count(int n, double scale) { return n; }
        static String label(String text) {
            if (text.isEmpty()) throw new IllegalArgumentException("empty");
            return text;
        }

        @Override public String toString() { return name; }
    }

    static class Gate extends Door {
        Gate(String name) {
            super(label(name));
            knock(name);
        }

        @Override void open() { super.open(); }
    }

    private static class Secret {}

    interface Porter {
        default void admit(Door door) { door.open(); }
    }

    @PredicateLink(Advice.class) @interface Recursive {}

    public static boolean check(Object self) {
        ((Door) self).vetoed();
        if (self.toString().equals("broken")) throw new IllegalStateException();
        return true;
    }

    @Monitor
    static class Watch {
        @Before("call(void Door.open()) && target(door)")
        static void opening(Door door) { RAN.add("opening " + door); }

        @After("call(* open()) && target(Gate)")
        private static void gate() { RAN.add("a gate"); }

        @AfterReturning(value = "call(* Door.push(..)) && args(force)", returning = "result")
        static void pushed(long result, long force) { RAN.add(force + " gave " + result); }

        @AfterThrowing(value = "call(* Door.push(long) throws IOException) && target(door)", throwing = "thrown")
        static void stuck(Door door, IOException thrown) { RAN.add(door + " " + thrown.getMessage()); }

        @After("call(* Door.push(..))")
        static void finished() { RAN.add("finished"); }

        @AfterReturning(value = "call(Gate.new(..)) && args(name)", returning = "gate")
        static void made(Object name, Door gate) { RAN.add("made " + gate + " of " + name); }

        @AfterThrowing("call(Door.new(..)) || call(static * Door.label(*))")
        static void unmade() { RAN.add("unmade"); }

        @Before("call(* knock(..)) && args(visitor) && this(caller)")
        static void inside(String visitor, Gate caller) { RAN.add(visitor + " from " + caller); }

        @Before("call(* knock(..)) && args(secret)")
        static void secret(Secret secret) { RAN.add("a secret"); }

        @AfterReturning(value = "call(* Door.count(..)) && args(n, ..) || call(* twice(*)) && args(n)", returning = "boxed")
        static void widened(double n, Object boxed) { RAN.add(n + " " + boxed.getClass().getSimpleName()); }

        @AfterReturning(value = "call(* checked())", returning = "nothing")
        static void refuse(Object nothing) { throw new IllegalStateException("refused " + nothing); }

        @NotSynchronizedThis
        @Before("call(* guarded())")
        static void unlocked() { RAN.add("unlocked"); }

        @OnlySynchronizedArgument(index = 0) @OnlyThreadWithName("other")
        @Before("call(* guarded()) && target(door)")
        static void locked(Door door) { RAN.add("locked"); }

        @Recursive
        @Before("call(* vetoed()) && within(Advice)")
        static void allowed() { RAN.add("allowed"); }
    }

    public static void main(String[] args) {
        Door door = new Door("door"), none = null;
        ran(() -> door.open(), "opening door");
        ran(() -> new Gate("g").open(), "g from g, made g of g, opening g, a gate");
        ran(() -> new Porter() {}.admit(door), "opening door");
        ran(() -> { try { none.open(); } catch (NullPointerException e) { RAN.add("null"); } }, "opening null, null");
        ran(() -> equal(1 + door.push(2), 5L), "2 gave 4, finished");
        ran(() -> door.push(-1), "door stuck, finished, threw stuck");
        ran(() -> door.push(0), "finished, threw idle");
        ran(() -> new Door(args.length == 0 ? null : "x"), "unmade, threw nameless");
        ran(() -> new Gate(""), "unmade, threw empty");
        ran(() -> door.knock(new Secret()), "a secret");
        ran(() -> door.knock("outside"), "");
        ran(() -> Door.count(3, 0.5), "3.0 Integer");

        // The call's own handlers get what its advice throws or passes on, and its monitors are left.
        ran(() -> { try { door.checked(); } catch (IllegalStateException e) { RAN.add(e.getMessage()); } }, "refused null");
        ran(() -> {
            long total = 0;
            for (int force = -1; force < 2; force++) {
                try {
                    synchronized (door) { total += door.push(force); }
                } catch (IOException | IllegalStateException e) {
                    total += 10;
                }
            }
            RAN.add(total + " " + Thread.holdsLock(door));
        }, "door stuck, finished, finished, 1 gave 2, finished, 22 false");

        ran(door::open, "opening door");
        Consumer<Door> unbound = Door::open;
        ran(() -> unbound.accept(door), "opening door");
        Function<String, Door> gates = Gate::new, doors = Door::new;
        ran(() -> gates.apply("r"), "r from r, made r of r");
        ran(() -> doors.apply(null), "unmade, threw nameless");
        LongUnaryOperator twice = Door::twice;
        ran(() -> equal(twice.applyAsLong(4), 8L), "4.0 Long");
        ran(((Runnable & Serializable) door::open)::run, "");

        ran(door::guarded, "unlocked");
        ran(() -> { synchronized (door) { door.guarded(); } }, "");
        ran(on("other", () -> { synchronized (door) { door.guarded(); } }), "locked");
        ran(() -> door.vetoed(), "allowed");
        breaks(() -> ran(() -> new Door("broken").vetoed(), ""), "threw the monitor Watch");
        done();
    }
}
