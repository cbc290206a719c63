package threadcheck.monitor.jdk;

import java.util.Collection;
import java.util.Iterator;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/**
 * A synchronized wrapper or one of its views was iterated without its lock, which its documentation
 * forbids. The guards know which lock a view needs, however many views lie in between.
 */
@Protocol("wrapping, wrapped, viewed, iterated, taken, used;"
        + "initial start: wrapping -> start, wrapped -> start, viewed -> start, iterated -> start, taken -> start,"
        + "    used -> start, wrapped -> shared, wrapping -> some;"
        + "some: wrapping -> some, wrapped -> some, viewed -> some, iterated -> some, taken -> some,"
        + "    used -> some, viewed -> shared;"
        + "shared: wrapping -> shared, wrapped -> shared, viewed -> shared, iterated -> shared, taken -> shared,"
        + "    used -> shared, iterated -> bad, taken -> live;"
        + "live: wrapping -> live, wrapped -> live, viewed -> live, iterated -> live, taken -> live,"
        + "    used -> bad;"
        + "final bad;")
final class UnlockedIteration {
    private static final String WRAP = "call(* java.util.Collections.synchronized*(..))";

    private UnlockedIteration() {}

    @AfterReturning(WRAP)
    static void wrapping() {}

    @NewWrapper
    @AfterReturning(value = WRAP, returning = "c")
    static void wrapped(Object c) {}

    @SharesLock
    @AfterReturning(value = "call(!static (Collection+ || java.util.Map+) java.util.*.*(..))"
            + " && call(* (Collection+ || java.util.Map+).*(..))", returning = "c")
    static void viewed(Object c) {}

    @LacksLock
    @Before("target(c) && (" + IteratorAfterChange.ITERATE + " || call(* Iterable+.spliterator())"
            + " || call(* Collection+.stream()) || call(* Collection+.parallelStream()))")
    static void iterated(Collection<?> c) {}

    @SharesLock
    @AfterReturning(value = "target(c) && (" + IteratorAfterChange.ITERATE + ")", returning = "i")
    static void taken(Collection<?> c, Iterator<?> i) {}

    @LacksLock
    @Before("target(i) && (" + IteratorAfterChange.STEP + " || call(* Iterator+.hasNext()))")
    static void used(Iterator<?> i) {}
}
