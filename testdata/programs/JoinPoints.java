// jdk: 8 25
import static support.Check.*;
import static support.Trace.*;

import java.lang.annotation.*;
import threadcheck.monitor.*;
import threadcheck.predicates.*;

public class JoinPoints {
    @Retention(RetentionPolicy.RUNTIME) @Inherited @interface Secret {}
    @interface Audited {}

    @Secret static class Key {}
    static class SpareKey extends Key {}

    static class Base {
        Base(int size) { RAN.add("base"); }
        long scale(long by, double unused, String text) { return 0; }
    }

    static class Account extends Base {
        static final Object LOCK = new Object();
        static long total;
        double balance;
        @Audited String owner;

        Account(int size) {
            super(size = size + 1);
            if (size < 0) throw new IllegalArgumentException("negative");
        }

        @Override long scale(long by, double unused, String text) {
            text = "overwritten";
            for (int i = 0; i < 2; i++) by *= 2;
            if (by < 0) throw new IllegalStateException("below");
            return by == 0 ? -1 : by;
        }

        int caught() {
            try {
                synchronized (LOCK) { return 1; }
            } catch (RuntimeException wrongly) {
                return 2;
            } finally {
                RAN.add("finally");
            }
        }

        @OnlyThreadWithName("main") static void checked(char letter) {}
        void deposit(double amount) { balance += amount; }
        void reset() { balance = 0; }
        @Audited void close() { total = 7; }
        void open(Object key) {}
        void sign(@Audited String name, int times) {}
    }

    @Monitor
    static class Watch {
        @Before("execution(* Base.scale(..)) && this(o) && args(by, *, text)")
        static void entering(Base o, long by, String text) { RAN.add("enter " + by + " " + text); }

        @AfterReturning(value = "execution(* Base.scale(..)) && args(by, .., text)", returning = "result")
        static void returned(long by, String text, long result) { RAN.add(by + " " + text + " gave " + result); }

        @AfterThrowing(value = "execution(* Base.scale(..)) && target(o)", throwing = "thrown")
        static void thrown(Account o, RuntimeException thrown) { RAN.add("thrown " + thrown.getMessage()); }

        @Before("execution(Account.new(int)) && this(o) && args(size)")
        static void building(Account o, int size) { RAN.add("build " + size + " " + (o != null)); }

        @After("execution(Account.new(..)) && this(o)")
        static void built(Account o) { RAN.add("built " + (o != null)); }

        @After("execution(int caught())")
        static void veto() { RAN.add("veto"); throw new IllegalStateException("vetoed"); }

        @After("execution(static * checked(..)) && args(letter)")
        static void letter(char letter) { RAN.add("letter " + letter); }

        @AfterReturning(value = "get(double Account.balance) && withincode(* deposit(..))", returning = "value")
        static void read(double value) { RAN.add("read " + value); }

        @Before("set(!static * Base+.balance) && target(o) && args(value)")
        static void write(Account o, double value) { RAN.add(o.balance + " to " + value); }

        @After("set(static long *) && @withincode(Audited) && args(value)")
        static void total(long value) { RAN.add("total " + value); }

        @Before("get(@Audited * *) || call(@Audited * *(..))")
        static void audited() { RAN.add("audited"); }

        @Before("execution(* open(..)) && @args(Secret)")
        static void secret() { RAN.add("secret"); }

        @Before("call(* *(@Audited (String), ..))")
        static void signed() { RAN.add("signed"); }

        @Before("call((@Secret *).new())")
        static void key() { RAN.add("key"); }
    }

    static class Lease {
        int uses;
        void end() {}
    }

    @Protocol(pattern = "ended used")
    static class NoUseAfterEnd {
        @After("execution(* Lease.end()) && this(lease)") static void ended(Lease lease) {}
        @Before("set(* Lease.uses) && target(lease)") static void used(Lease lease) {}
    }

    public static void main(String[] args) {
        Account account = new Account(1);
        RAN.clear();
        ran(() -> new Account(1), "base, build 1 true, built true");
        ran(() -> new Account(-5), "base, build -5 true, built true, threw negative");
        ran(() -> account.scale(3, 0, "a"), "enter 3 a, 3 a gave 12");
        ran(() -> account.scale(0, 0, null), "enter 0 null, 0 null gave -1");
        ran(() -> account.scale(-1, 0, "b"), "enter -1 b, thrown below, threw below");
        ran(() -> Account.class.getDeclaredMethod("checked", char.class).invoke(null, 'x'), "letter x");
        ran(account::caught, "finally, veto, threw vetoed");
        breaks(on("other", () -> Account.checked('y')), "@OnlyThreadWithName(\"main\")");
        RAN.clear();

        ran(() -> account.deposit(2), "read 0.0, 0.0 to 2.0");
        ran(() -> { double kept = account.balance; account.reset(); }, "2.0 to 0.0");
        ran(() -> account.close(), "audited, total 7");
        ran(() -> Account.total = 1, "");
        ran(() -> String.valueOf(account.owner), "audited");
        ran(() -> { account.open(new SpareKey()); account.open("text"); account.open(null); }, "key, secret");
        ran(() -> account.sign("name", 1), "signed");

        Lease lease = new Lease();
        holds(() -> { lease.uses = 1; lease.end(); new Lease().uses = 1; });
        contains(breaks(() -> lease.uses = 2, "the protocol NoUseAfterEnd"), "writing JoinPoints$Lease.uses");
        done();
    }
}
