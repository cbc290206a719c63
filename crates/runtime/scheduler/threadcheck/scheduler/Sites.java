package threadcheck.scheduler;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import threadcheck.vm.SiteTable;

/** All sites, by the numbers that rewritten code passes, and the role of each class. */
public final class Sites {
    private static final List<SiteTable> TABLES = new ArrayList<>();
    private static final List<Role> TABLE_ROLES = new ArrayList<>();
    private static final Map<String, Role> ROLES = new HashMap<>();
    private static Site[] decoded = new Site[0];
    /** For each site up to the last of own code, whether it is in own code. */
    private static boolean[] own = {};
    private static int next;

    private Sites() {}

    /** Takes the tables of the JDK's patched classes, each after its length. */
    public static void addPatched(byte[] all) {
        for (ByteBuffer buffer = ByteBuffer.wrap(all); buffer.hasRemaining(); ) {
            byte[] table = new byte[buffer.getInt()];
            buffer.get(table);
            add(next(), table, null, Role.JDK);
        }
    }

    /** The number that the next class's first site is to have. */
    public static synchronized int next() {
        return next;
    }

    /** Returns false if another class has taken these numbers since {@link #next} gave them. */
    public static synchronized boolean add(int first, byte[] encoded, ClassLoader loader, Role role) {
        SiteTable table = new SiteTable(first, encoded, loader);
        if (table.count > 0 && first == next) {
            TABLES.add(table);
            TABLE_ROLES.add(role);
            next += table.count;
            if (role == Role.OWN) {
                own = own.length < next ? Arrays.copyOf(own, next + next / 4) : own;
                Arrays.fill(own, first, next, true);
            }
            return true;
        }
        return table.count == 0;
    }

    /** For a class outside the JDK, such as {@code a.B$C}. */
    public static synchronized void setRole(String className, Role role) {
        ROLES.put(className, role);
    }

    static synchronized Role roleOf(String className) {
        Role role = ROLES.get(className);
        return role == null ? Role.JDK : role;
    }

    /** It calls nothing that has hooks. */
    static boolean isOwn(int number) {
        boolean[] known = own;
        return number < known.length && known[number];
    }

    static Site get(int number) {
        Site[] known = decoded;
        Site site = number < known.length ? known[number] : null;
        return site != null ? site : decode(number);
    }

    private static Site decode(int number) {
        Silence.beginUnscheduled();
        try {
            return decodeAlone(number);
        } finally {
            Silence.endUnscheduled();
        }
    }

    private static synchronized Site decodeAlone(int number) {
        int low = 0;
        for (int high = TABLES.size(); high - low > 1; ) {
            int middle = low + high >>> 1;
            if (TABLES.get(middle).first <= number) {
                low = middle;
            } else {
                high = middle;
            }
        }
        if (number >= decoded.length) {
            decoded = Arrays.copyOf(decoded, next + next / 4);
        }
        if (decoded[number] == null) {
            decoded[number] = new Site(number, TABLES.get(low), TABLE_ROLES.get(low));
        }
        return decoded[number];
    }
}
