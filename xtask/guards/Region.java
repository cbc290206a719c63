import com.sun.source.util.TreePath;
import java.util.List;

/**
 * The characters from start up to end, during which a lock is held, and the edits that remove the
 * lock. The path is that of the innermost tree that contains the whole region.
 */
record Region(Kind kind, LockName lock, TreePath path, int start, int end, List<Edit> edits) {
    enum Kind {
        METHOD("synchronized method"),
        BLOCK("synchronized block"),
        LOCK("lock/unlock"),
        MONITOR("enter/leave");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    boolean contains(int position) {
        return start <= position && position < end;
    }
}
