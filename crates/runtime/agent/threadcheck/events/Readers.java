package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * The last reads of variables that several threads read in no order. One object's fields, or one page's
 * elements, share a table with a row for each slot, so that a reader writes only to memory of its own.
 * A row starts with its slot's number, and lies at that number modulo the table's length.
 */
final class Readers {
    private Readers() {}

    /** Null if the slot has no row. */
    @ForceInline
    static long[] find(Object table, int slot) {
        long[][] rows = (long[][]) table;
        long[] row = rows == null ? null : rows[slot & rows.length - 1];
        return row != null && row[0] == slot ? row : null;
    }

    /** The table is in the field at {@code offset} of {@code holder}, for {@code count} variables. */
    @DontInline
    static long[] row(Object holder, int offset, int slot, int count) {
        while (true) {
            long[][] old = (long[][]) Memory.getReference(holder, offset);
            long[] row = find(old, slot);
            if (row != null) {
                return row;
            }
            row = new long[1 + count];
            row[0] = slot;
            if (Memory.swapReference(holder, offset, old, with(old == null ? new long[2][] : old, row))) {
                return row;
            }
        }
    }

    private static long[][] with(long[][] old, long[] added) {
        for (int length = old.length; ; length *= 2) {
            long[][] rows = new long[length][];
            for (long[] row : old) {
                if (row != null) {
                    rows[(int) row[0] & length - 1] = row;
                }
            }
            if (rows[(int) added[0] & length - 1] == null) {
                rows[(int) added[0] & length - 1] = added;
                return rows;
            }
        }
    }
}
