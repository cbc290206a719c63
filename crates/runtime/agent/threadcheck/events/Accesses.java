package threadcheck.events;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import threadcheck.vm.Memory;

/**
 * Compares an access with the earlier ones of its variable, as FastTrack does (Flanagan and Freund, 2009).
 * A variable has two {@link Word}s: its last write, and its last read or write.
 *
 * <p>The words are at the offsets {@code write} and {@code read} of {@code base}. The variable is number
 * {@code index} of those whose {@link Readers} are at the offset {@code readers} of {@code holder}.
 * No lock is taken: two accesses in the same few nanoseconds may miss each other, but each word is true.
 */
final class Accesses {
    private Accesses() {}

    /** {@code subject} is the object or the array, for a report. */
    @ForceInline
    static void read(Object base, long write, long read, Object holder, int readers, int index,
            Actor actor, int site, Object subject) {
        long word = actor.word(site);
        long lastRead = Memory.getLong(base, read);
        long[] row = null;
        if (lastRead == Word.SHARED) {
            row = Readers.find(Memory.getReference(holder, readers), actor.slotNumber);
            if (row != null && Word.isInEpoch(row[1 + index], word)) {
                return;
            }
        }
        long lastWrite = Memory.getLong(base, write);
        if (!actor.follows(lastWrite)) {
            Races.found(actor, site, lastWrite, subject);
        }
        if (row != null) {
            row[1 + index] = word;
        } else if (actor.follows(lastRead)) {
            Memory.putLong(base, read, word);
        } else {
            share(holder, readers, index, lastRead, word);
            Memory.putLong(base, read, Word.SHARED);
        }
    }

    @DontInline
    private static void share(Object holder, int readers, int index, long lastRead, long word) {
        int count = holder instanceof Page ? ((Page) holder).words.length / 2 : Sites.get(Word.site(word)).count;
        if (lastRead != Word.SHARED) {
            Readers.row(holder, readers, Word.slot(lastRead), count)[1 + index] = lastRead;
        }
        Readers.row(holder, readers, Word.slot(word), count)[1 + index] = word;
    }

    @ForceInline
    static void write(Object base, long write, long read, Object holder, int readers, int index,
            Actor actor, int site, Object subject) {
        long word = actor.word(site);
        long lastWrite = Memory.getLong(base, write);
        long lastRead = Memory.getLong(base, read);
        Memory.putLong(base, write, word);
        Memory.putLong(base, read, word);
        if (!actor.follows(lastWrite) || !actor.follows(lastRead)) {
            compare(lastWrite, lastRead, (long[][]) Memory.getReference(holder, readers), index, actor, site, subject);
        }
    }

    @DontInline
    private static void compare(
            long lastWrite, long lastRead, long[][] rows, int index, Actor actor, int site, Object subject) {
        if (!actor.follows(lastWrite)) {
            Races.found(actor, site, lastWrite, subject);
        }
        if (lastRead != Word.SHARED) {
            if (!actor.follows(lastRead)) {
                Races.found(actor, site, lastRead, subject);
            }
            return;
        }
        for (long[] row : rows == null ? new long[0][] : rows) {
            long word = row == null ? 0 : row[1 + index];
            if (word != 0) {
                row[1 + index] = 0;
                if (!actor.follows(word)) {
                    Races.found(actor, site, word, subject);
                }
            }
        }
    }
}
