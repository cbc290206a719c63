package threadcheck.monitor.jdk;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.Map;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.AfterThrowing;
import threadcheck.monitor.Protocol;

/** A map was changed behind an iterator of its keys, values or entries, which then failed. */
@Protocol("viewed, created, changed, failed(i, *);"
        + "initial start: viewed -> start, created -> start, changed -> start, failed -> start, viewed -> view;"
        + "view: viewed -> view, created -> view, changed -> view, failed -> view, created -> live;"
        + "live: viewed -> live, changed -> stale;"
        + "stale: viewed -> stale, changed -> stale, failed -> bad;"
        + "final bad;")
final class MapViewAfterChange {
    private MapViewAfterChange() {}

    @AfterReturning(value = "target(m) && (call(* Map+.keySet()) || call(* Map+.values()) || call(* Map+.entrySet())"
            + " || call(* java.util.NavigableMap+.*KeySet()) || call(Collection+ Map+.sequenced*()))", returning = "c")
    static void viewed(Map<?, ?> m, Collection<?> c) {}

    @AfterReturning(value = "target(c) && (call(* Iterable+.iterator()) || call(* Collection+.descendingIterator()))",
            returning = "i")
    static void created(Collection<?> c, Iterator<?> i) {}

    @AfterReturning("target(m) && (call(* Map+.put*(..)) || call(* Map+.remove(..)) || call(* Map+.clear())"
            + " || call(* Map+.compute*(..)) || call(* Map+.merge(..)) || call(* Map+.poll*Entry()))")
    static void changed(Map<?, ?> m) {}

    @UnlessExpected(ConcurrentModificationException.class)
    @AfterThrowing(value = "target(i) && (call(* Iterator+.next()) || call(* Iterator+.remove())"
            + " || call(* Iterator+.forEachRemaining(..)))", throwing = "thrown")
    static void failed(Iterator<?> i, ConcurrentModificationException thrown) {}
}
