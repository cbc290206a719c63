package threadcheck.events;

import java.lang.ref.WeakReference;
import threadcheck.runtime.Finding;
import threadcheck.vm.SiteTable;
import threadcheck.vm.Supertypes;

/** One place at which a class calls a hook. */
final class Site {
    final int number;
    final StackTraceElement frame;
    final boolean writes;
    final boolean isOwn;
    final boolean isAccepted;
    final boolean isStatic;
    /** The class that the instruction names, such as {@code a/B}. */
    final String owner;
    /** The class that declares the field. */
    final String declaring;
    /** The name of the field or of the method that is called, or "". */
    final String member;
    /** The field's number among the plain instance fields of its class, and how many those are. */
    final int position;
    final int count;
    private final WeakReference<ClassLoader> loader;

    private Target target;
    /** The locks of the first access here that held any, or null. */
    Held locks;
    /** Whether the monitor of that access's own object was among them. */
    boolean locksOwnObject;
    /** The sites whose races with this one have been reported. */
    volatile int[] racers = {};
    /** Whether the blocking detector has been told that this call is in a loop. */
    volatile boolean isNotedAsLoop;

    Site(int number, SiteTable table) {
        int[] record = table.record(number);
        this.number = number;
        writes = (record[0] & SiteTable.WRITES) != 0;
        isOwn = (record[0] & SiteTable.IS_OWN) != 0;
        isAccepted = (record[0] & SiteTable.IS_ACCEPTED) != 0;
        isStatic = (record[0] & SiteTable.IS_STATIC) != 0;
        String source = table.text(1).isEmpty() ? null : table.text(1);
        int line = record[2] == 0 ? -1 : record[2];
        frame = new StackTraceElement(table.text(0).replace('/', '.'), table.text(record[1]), source, line);
        owner = table.text(record[3]);
        declaring = table.text(record[4]);
        member = table.text(record[5]);
        position = record[6];
        count = record[7];
        loader = table.loader;
    }

    /** Such as {@code a.B.m(B.java:12)}. */
    String place() {
        return Finding.text(frame);
    }

    /** Takes the object of an instance field, or else null. */
    Target target(Object object) {
        Target known = target;
        return known != null ? known : resolve(object);
    }

    private Target resolve(Object object) {
        Actor actor = Actor.current();
        actor.quiet++;
        try {
            Class<?> start = object != null
                    ? object.getClass()
                    : Class.forName(owner.replace('/', '.'), false, loader.get());
            target = new Target(this, Supertypes.named(start, declaring.replace('/', '.')));
        } catch (ClassNotFoundException | LinkageError unresolved) {
            // The instruction itself is about to fail.
            target = new Target(this, null);
        } finally {
            actor.quiet--;
        }
        return target;
    }
}
