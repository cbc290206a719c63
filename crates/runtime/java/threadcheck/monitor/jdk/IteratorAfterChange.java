package threadcheck.monitor.jdk;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.AfterThrowing;
import threadcheck.monitor.Protocol;

/**
 * A collection was changed behind its iterator. Only an iterator that fails, or a list's that ends
 * early, is reported, so that concurrent collections and changes without effect are not.
 */
@Protocol("created, shrunk(c, *), changed(c, *), failed(i, *), ended;"
        + "initial start: created -> start, shrunk -> start, changed -> start, failed -> start, ended -> start,"
        + "    created -> live;"
        + "live: shrunk -> short, changed -> stale;"
        + "stale: shrunk -> short, changed -> stale, failed -> bad;"
        + "short: shrunk -> short, changed -> short, failed -> bad, ended -> bad;"
        + "final bad;")
final class IteratorAfterChange {
    private IteratorAfterChange() {}

    @AfterReturning(value = "(call(* Collection+.iterator()) || call(* java.util.List+.listIterator(..))) && target(c)",
            returning = "i")
    static void created(Collection<?> c, Iterator<?> i) {}

    @GaveFalse(false)
    @AfterReturning(value = "call(* Collection+.remove*(..)) && target(c)"
            + " && (target(java.util.ArrayList) || target(java.util.LinkedList) || target(java.util.Vector))",
            returning = "result")
    static void shrunk(Collection<?> c, Object result) {}

    @GaveFalse(false)
    @AfterReturning(value = "target(c) && (call(* Collection+.add*(..)) || call(* Collection+.remove*(..))"
            + " || call(* Collection+.retainAll(..)) || call(* Collection+.clear()) || call(* java.util.List+.sort(..))"
            + " || call(* java.util.Queue+.offer*(..)) || call(* java.util.Queue+.poll*())"
            + " || call(* Collection+.push(..)) || call(* Collection+.pop()))",
            returning = "result")
    static void changed(Collection<?> c, Object result) {}

    @AfterThrowing(value = "(call(* Iterator+.next()) || call(* Iterator+.remove())"
            + " || call(* java.util.ListIterator+.previous())) && target(i)", throwing = "thrown")
    static void failed(Iterator<?> i, ConcurrentModificationException thrown) {}

    @GaveFalse(true)
    @AfterReturning(value = "call(boolean Iterator+.hasNext()) && target(i)", returning = "result")
    static void ended(Iterator<?> i, boolean result) {}
}
