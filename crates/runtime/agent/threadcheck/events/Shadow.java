package threadcheck.events;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * What is known of one object. It is in a field of the object if its class could be given one, and then
 * refers to nothing. Otherwise it is in the {@link WeakTable}.
 */
final class Shadow extends WeakReference<Object> {
    /** About how much memory one takes, with its place in the table. */
    static final int BYTES = 64;

    private static final int MONITOR = Memory.offset(Shadow.class, "monitor");
    private static final int VARIABLES = Memory.offset(Shadow.class, "variables");
    private static final int NODE = Memory.offset(Shadow.class, "node");
    private static final int EXTRA = Memory.offset(Shadow.class, "extra");

    final int hash;
    /** The {@link Actor} that holds its monitor, the {@link Stamp} of the last that did, or null. */
    Object monitor;
    /** The first of a list of {@link Variable}s, or a {@link VariableTable} if they are many. */
    private Object variables;
    private LockNode node;
    /**
     * A thread's {@link Actor}, a class's {@link Layout}, a collection's {@link Page}, an array's one
     * page or list of pages, or what the maker of a new lock has {@link Held}.
     */
    Object extra;

    Shadow(Object object, int hash) {
        super(object);
        this.hash = hash;
    }

    @ForceInline
    private static int offsetIn(Object object) {
        Class<?> type = object.getClass();
        return type.getClassLoader() == null ? Memory.ABSENT : Layout.of(type).shadowOffset;
    }

    /** Null if it has none yet. */
    @ForceInline
    static Shadow find(Object object) {
        int offset = offsetIn(object);
        return offset == Memory.ABSENT ? WeakTable.find(object) : (Shadow) Memory.getReference(object, offset);
    }

    static Shadow of(Object object) {
        int offset = offsetIn(object);
        return offset == Memory.ABSENT ? WeakTable.of(object) : inField(object, offset);
    }

    @ForceInline
    static Shadow inField(Object object, int offset) {
        Object known = Memory.getReference(object, offset);
        if (known == null) {
            Memory.swapReference(object, offset, null, new Shadow(null, 0));
            known = Memory.getReference(object, offset);
        }
        return (Shadow) known;
    }

    /** Returns the one that another thread has set, if that was first. */
    Object setExtra(Object wanted) {
        Object known = extra;
        while (known == null) {
            known = Memory.swapReference(this, EXTRA, null, wanted) ? wanted : extra;
        }
        return known;
    }

    void swapMonitor(Object expected, Object value) {
        Memory.swapReference(this, MONITOR, expected, value);
    }

    LockNode node(Object lock) {
        if (node == null) {
            Memory.swapReference(this, NODE, null, new LockNode(lock));
        }
        return node;
    }

    /** Null if there is none yet. */
    Variable findVariable(int offset) {
        Object all = variables;
        if (all instanceof VariableTable) {
            return ((VariableTable) all).find(offset);
        }
        Variable variable = (Variable) all;
        while (variable != null && variable.offset != offset) {
            variable = variable.next;
        }
        return variable;
    }

    Variable variable(int offset) {
        while (true) {
            Object all = variables;
            Variable known = findVariable(offset);
            if (known != null) {
                return known;
            } else if (all instanceof VariableTable) {
                return ((VariableTable) all).add(offset);
            }
            Variable first = (Variable) all;
            boolean isLong = first != null && first.isLongList();
            Memory.swapReference(this, VARIABLES, all, isLong ? new VariableTable(first) : new Variable(offset, first));
        }
    }
}
