package threadcheck.events;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.SiteTable;

/**
 * All sites, by the numbers that rewritten code passes. A hook that has to be fast reads one of the arrays
 * here, which its slow path fills in. An entry that is lost while an array grows is only filled in again.
 */
public final class Sites {
    /** The site of a lock whose caller was not rewritten. */
    static final int UNKNOWN = 0;

    private static final int LIMIT = 1 << Word.SITE_BITS;
    /** No class has more, as each number is a constant or part of an instruction. */
    private static final int MOST_IN_CLASS = 1 << 17;
    private static final int FIRST_LENGTH = 1 << 12;
    private static final SpinLock LOCK = new SpinLock();

    /** What the site's hook needs to know, packed as that hook says. It is 0 at first. */
    static long[] facts = new long[FIRST_LENGTH];
    /** The {@link Page} of a static field, or the {@link Stamp} of a class's initialisation. */
    static Object[] states = new Object[FIRST_LENGTH];
    private static Site[] decoded = new Site[FIRST_LENGTH];
    private static SiteTable[] tables = new SiteTable[256];
    private static int tableCount;
    private static volatile int next = UNKNOWN + 1;

    private Sites() {}

    /** The number that the next class's first site is to have. */
    public static int next() {
        return next;
    }

    /** Whether another class can be given events. */
    public static boolean hasRoom() {
        return next < LIMIT - MOST_IN_CLASS;
    }

    /** Returns false if another class has taken these numbers since {@link #next} gave them. */
    public static boolean add(int first, byte[] encoded, ClassLoader loader) {
        SiteTable table = new SiteTable(first, encoded, loader);
        if (table.count == 0) {
            return true;
        }
        LOCK.lock();
        try {
            if (first != next) {
                return false;
            }
            int end = first + table.count;
            if (end > decoded.length) {
                facts = Arrays.copyOf(facts, end + end / 2);
                states = Arrays.copyOf(states, end + end / 2);
                decoded = Arrays.copyOf(decoded, end + end / 2);
            }
            tables = tableCount < tables.length ? tables : Arrays.copyOf(tables, 2 * tableCount);
            tables[tableCount++] = table;
            next = end;
            return true;
        } finally {
            LOCK.state = 0;
        }
    }

    /** Null for {@link #UNKNOWN}. */
    @ForceInline
    static Site get(int number) {
        Site site = decoded[number];
        return site != null ? site : decode(number);
    }

    @DontInline
    private static Site decode(int number) {
        if (number == UNKNOWN) {
            return null;
        }
        Actor actor = Actor.current();
        actor.quiet++;
        try {
            Site site = new Site(number, tableOf(number));
            LOCK.lock();
            decoded[number] = decoded[number] != null ? decoded[number] : site;
            LOCK.state = 0;
            return decoded[number];
        } finally {
            actor.quiet--;
        }
    }

    private static SiteTable tableOf(int number) {
        LOCK.lock();
        int low = 0;
        for (int high = tableCount; high - low > 1; ) {
            int middle = low + high >>> 1;
            if (tables[middle].first <= number) {
                low = middle;
            } else {
                high = middle;
            }
        }
        SiteTable table = tables[low];
        LOCK.state = 0;
        return table;
    }
}
