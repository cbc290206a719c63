package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/** The words of some variables that are kept outside their object: for each, its last write and then its last read. */
final class Page {
    private static final int READERS = Memory.offset(Page.class, "readers");

    final long[] words;
    /** See {@link Readers}. */
    long[][] readers;

    Page(int variables) {
        words = new long[2 * variables];
    }

    @ForceInline
    void read(int index, Actor actor, int site, Object subject) {
        if (!Word.isInEpoch(words[2 * index + 1], actor.epoch)) {
            checkRead(index, actor, site, subject);
        }
    }

    @ForceInline
    void write(int index, Actor actor, int site, Object subject) {
        if (!Word.isInEpoch(words[2 * index], actor.epoch)) {
            checkWrite(index, actor, site, subject);
        }
    }

    @DontInline
    private void checkRead(int index, Actor actor, int site, Object subject) {
        if (actor.quiet == 0 && !actor.readsOptimistically) {
            long write = Memory.FIRST_LONG + 16L * index;
            Accesses.read(words, write, write + 8, this, READERS, index, actor, site, subject);
        }
    }

    @DontInline
    private void checkWrite(int index, Actor actor, int site, Object subject) {
        if (actor.quiet == 0) {
            long write = Memory.FIRST_LONG + 16L * index;
            Accesses.write(words, write, write + 8, this, READERS, index, actor, site, subject);
        }
    }

    /** About how much memory it takes. */
    int bytes() {
        int bytes = 40 + 8 * words.length;
        long[][] rows = readers;
        for (int at = 0; rows != null && at < rows.length; at++) {
            bytes += rows[at] == null ? 4 : 20 + 8 * rows[at].length;
        }
        return bytes;
    }
}
