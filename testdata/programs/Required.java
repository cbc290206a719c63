// warns: cannot be evaluated at run time
import static support.Check.*;

import threadcheck.verify.*;

public class Required {
    @Verified(Plugin.FLAG)
    @AbstractSet("Shut = { Door d | d.state == State.SHUT }")
    @AbstractSet("Worn = { Door d | d.uses > 1 }")
    @AbstractBoolean("Day = !isNight")
    static final class House {
        enum State { SHUT, OPEN }

        static final class Door {
            private State state = State.SHUT;
            private short uses;

            @Requires("!(this in Worn)")
            void use() { uses++; }
        }

        private static boolean isNight;

        static void sleep() { isNight = true; }

        @Requires("card(door) == 1 && door in Shut && Day && card(Worn) <= 2")
        static void open(long force, Door door) { if (door != null) door.state = State.OPEN; }
    }

    public static void main(String[] args) {
        House.Door door = new House.Door();
        holds(() -> { House.open(0, door); door.use(); door.use(); });
        breaks(() -> House.open(0, door), "@Requires(\"door in Shut\")");
        breaks(door::use, "@Requires(\"!(this in Worn)\")");
        House.sleep();
        breaks(() -> House.open(0, null), "@Requires(\"card(door) == 1\")", "@Requires(\"door in Shut\")", "@Requires(\"Day\")");
        done();
    }
}
