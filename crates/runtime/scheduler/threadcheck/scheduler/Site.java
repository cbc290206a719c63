package threadcheck.scheduler;

import threadcheck.vm.Memory;
import threadcheck.vm.SiteTable;
import threadcheck.vm.Supertypes;

/** One place at which a class calls a hook, with the field or method that it names. */
final class Site {
    final Role role;
    final StackTraceElement frame;
    /** The class that declares the field or that is used, such as {@code a.B}. */
    final String declaring;
    /** The name of the field or of the method that is called, or "". */
    final String member;
    /** Its name in every JVM. The crate {@code explore} writes these too. */
    final String place;
    final boolean writes;
    final boolean isVolatile;
    /** Whether its races are not reported. */
    final boolean isAccepted;
    /** Whether it is inside one of the JDK's classes that are not safe for threads. */
    final boolean isUnguarded;
    /** Whether it uses a static field that may change, or that holds an object which may. */
    final boolean mayChange;
    /** Whether a step here has had a conflict with another thread's. */
    boolean isContended;

    private final String owner;
    private final SiteTable table;
    private int offset = -1;
    private Class<?> target;
    private Facts knownFrom;
    private boolean isRacy;
    private boolean isUnshared;

    Site(int number, SiteTable table, Role role) {
        int[] record = table.record(number);
        String source = table.text(1).isEmpty() ? null : table.text(1);
        this.table = table;
        this.role = role;
        frame = new StackTraceElement(table.text(0).replace('/', '.'), table.text(record[1]), source, record[2]);
        owner = table.text(record[3]).replace('/', '.');
        declaring = table.text(record[4]).replace('/', '.');
        member = table.text(record[5]);
        place = frame.getClassName() + "." + frame.getMethodName() + ":" + record[2] + " " + member;
        writes = (record[0] & SiteTable.WRITES) != 0;
        isVolatile = (record[0] & SiteTable.IS_VOLATILE) != 0;
        isAccepted = (record[0] & SiteTable.IS_ACCEPTED) != 0;
        isUnguarded = (record[0] & SiteTable.IS_UNGUARDED) != 0;
        mayChange = (record[0] & SiteTable.MAY_CHANGE) != 0;
    }

    /** Whether an access here is a scheduling point. {@code synchronises} says that it is no plain one. */
    boolean isStep(Actor me, boolean synchronises) {
        if (knownFrom != me.run.facts) {
            me.unscheduled++;
            knownFrom = me.run.facts;
            isRacy = knownFrom.has(Facts.RACY, place) || role == Role.OWN && me.run.options.stopsAtEveryAccess;
            isUnshared = knownFrom.has(Facts.UNSHARED, place);
            me.unscheduled--;
        }
        return isRacy || synchronises && !isUnshared;
    }

    /** Where its field lies. Takes the object of an instance field, or else the class. */
    int offset(Object holder, boolean isStatic) {
        if (offset < 0) {
            Silence.beginUnscheduled();
            try {
                Class<?> type = isStatic ? (Class<?>) holder : Supertypes.named(holder.getClass(), declaring);
                offset = type == null ? Memory.ABSENT : Memory.offset(type, member);
            } finally {
                Silence.endUnscheduled();
            }
        }
        return offset;
    }

    /** The class that {@link #declaring} names, or null if the instruction is about to fail. */
    Class<?> target() {
        ClassLoader loader = table.loader.get();
        if (role != Role.JDK && (loader == null || loader instanceof FreshLoader)) {
            loader = FreshLoader.current;
        }
        ClassLoader known = target == null ? null : target.getClassLoader();
        if (target == null || known instanceof FreshLoader && known != loader) {
            Silence.beginUnscheduled();
            try {
                target = Supertypes.named(Class.forName(owner, false, loader), declaring);
            } catch (ClassNotFoundException | LinkageError unresolved) {
                target = null;
            } finally {
                Silence.endUnscheduled();
            }
        }
        return target;
    }
}
