package threadcheck.monitor.jdk;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.AfterThrowing;
import threadcheck.monitor.Protocol;

/**
 * A collection was changed behind its iterator. Only an iterator that fails, or one that ends early,
 * is reported, so that concurrent collections and changes without effect are not.
 */
@Protocol("created, shrunk(c, *), polled(c, *), changed(c, *), failed(i, *), ended;"
        + "initial start: created -> start, shrunk -> start, polled -> start, changed -> start, failed -> start,"
        + "    ended -> start, created -> live;"
        + "live: shrunk -> short, polled -> short, changed -> stale;"
        + "stale: shrunk -> short, polled -> short, changed -> stale, failed -> bad;"
        + "short: shrunk -> short, polled -> short, changed -> short, failed -> bad, ended -> bad;"
        + "final bad;")
final class IteratorAfterChange {
    static final String ITERATE = "call(* Iterable+.iterator()) || call(* java.util.List+.listIterator(..))"
            + " || call(* Collection+.descendingIterator())";
    static final String STEP = "call(* Iterator+.next()) || call(* Iterator+.remove())"
            + " || call(* Iterator+.forEachRemaining(..)) || call(* java.util.ListIterator+.previous())"
            + " || call(* java.util.ListIterator+.set(..)) || call(* java.util.ListIterator+.add(..))";
    private static final String LIST_OR_HEAP = "(target(java.util.List) || target(java.util.PriorityQueue))";

    private IteratorAfterChange() {}

    @AfterReturning(value = "target(c) && (" + ITERATE + ")", returning = "i")
    static void created(Collection<?> c, Iterator<?> i) {}

    @GaveFalse(false)
    @EndsEarly
    @AfterReturning(value = "target(c) && (call(* Collection+.remove*(..)) || call(* Collection+.retainAll(..))"
            + " || call(* Collection+.pop()) || call(* Collection+.clear())) && " + LIST_OR_HEAP,
            returning = "result")
    static void shrunk(Collection<?> c, Object result) {}

    @GaveObject
    @EndsEarly
    @AfterReturning(value = "target(c) && call(* java.util.Queue+.poll*()) && " + LIST_OR_HEAP, returning = "result")
    static void polled(Collection<?> c, Object result) {}

    @GaveFalse(false)
    @AfterReturning(value = "target(c) && (call(* Collection+.add*(..)) || call(* Collection+.remove*(..))"
            + " || call(* Collection+.retainAll(..)) || call(* Collection+.clear())"
            + " || call(* Collection+.offer*(..)) || call(* Collection+.poll*())"
            + " || call(* Collection+.push(..)) || call(* Collection+.pop())"
            + " || call(* java.util.List+.sort(..)) || call(* java.util.List+.replaceAll(..))"
            + " || call(* java.util.List+.trimToSize()) || call(* java.util.List+.ensureCapacity(..))"
            + " || call(* java.util.Vector+.insertElementAt(..)) || call(* java.util.Vector+.setSize(..)))"
            + " || args(c, ..) && (call(* java.util.Collections.sort(..)) || call(* java.util.Collections.addAll(..)))",
            returning = "result")
    static void changed(Collection<?> c, Object result) {}

    @UnlessExpected(ConcurrentModificationException.class)
    @AfterThrowing(value = "target(i) && (" + STEP + ")", throwing = "thrown")
    static void failed(Iterator<?> i, ConcurrentModificationException thrown) {}

    @GaveFalse(true)
    @AfterReturning(value = "call(boolean Iterator+.hasNext()) && target(i)", returning = "result")
    static void ended(Iterator<?> i, boolean result) {}
}
