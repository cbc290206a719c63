import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Dependency;
import threadcheck.monitor.Dependent;
import threadcheck.monitor.Monitor;

/** Prints the advice that ran. One link is shut and never used, and the other is used in good order. */
public class Pool {
    static final List<String> RAN = new ArrayList<>();

    static class Link {
        void send() {}
        void shut() {}
        void open() {}
    }

    @Monitor
    @Dependency("shut, send, open; initial up: send -> up, open -> up, shut -> down; down: shut -> down, open -> up, send -> bad; final bad: send -> bad, shut -> down, open -> up;")
    static class Watch {
        static final Map<Link, Boolean> IS_DOWN = new IdentityHashMap<>();

        @Dependent
        @AfterReturning("call(* Link.shut()) && target(link)")
        public static void shut(Link link) {
            RAN.add("shut");
            IS_DOWN.put(link, true);
        }

        @Dependent
        @AfterReturning("call(* Link.open()) && target(link)")
        public static void open(Link link) {
            RAN.add("open");
            IS_DOWN.remove(link);
        }

        @Dependent
        @AfterReturning("call(* Link.send(..)) && target(link)")
        public static void send(Link link) {
            RAN.add(IS_DOWN.containsKey(link) ? "broken" : "send");
        }
    }

    public static void main(String[] args) {
        new Link().shut();
        Link used = new Link();
        used.shut();
        used.open();
        used.send();
        System.out.println(String.join(" ", RAN));
    }
}
