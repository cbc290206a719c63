package threadcheck.events;

import java.util.Arrays;

/** The thread and the locks of a slot's latest epochs, which an access's word has no room for. */
final class History {
    private static final int LENGTH = 2048;

    private Entry[] entries = new Entry[4];
    private int count;
    private Entry latest;
    /** Where the latest thread's entries began, which may have been overwritten since. */
    private Entry firstOfThread;

    /** What holds from one clock on. */
    static final class Entry {
        final int clock;
        final Runner runner;
        final Held locks;

        Entry(int clock, Runner runner, Held locks) {
            this.clock = clock;
            this.runner = runner;
            this.locks = locks;
        }
    }

    /** Threads that share a slot may overwrite each other's entries. */
    void note(int clock, Runner runner, Held locks) {
        Entry previous = latest;
        if (previous != null && previous.runner == runner && previous.locks == locks) {
            return;
        }
        Entry[] all = entries;
        int position = count++ & LENGTH - 1;
        if (position >= all.length) {
            all = Arrays.copyOf(all, Math.min(LENGTH, 4 * position));
            entries = all;
        }
        Entry entry = new Entry(clock, runner, locks);
        all[position] = entry;
        latest = entry;
        if (previous == null || previous.runner != runner) {
            firstOfThread = entry;
        }
    }

    /** Null if it has been overwritten. */
    Entry at(int clock) {
        Entry found = null;
        for (Entry entry : entries) {
            if (entry != null && entry.clock <= clock && (found == null || entry.clock > found.clock)) {
                found = entry;
            }
        }
        return found;
    }

    /** Null if it is no longer known. */
    Runner runnerAt(int clock) {
        Entry entry = at(clock);
        Entry first = firstOfThread;
        return entry != null ? entry.runner : first != null && first.clock <= clock ? first.runner : null;
    }
}
