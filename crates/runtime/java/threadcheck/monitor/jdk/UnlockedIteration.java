package threadcheck.monitor.jdk;

import java.util.Collection;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;
import threadcheck.predicates.NotSynchronizedArgument;

/** A synchronized wrapper was iterated without its lock, which its documentation forbids. */
@Protocol("wrapped, iterated;"
        + "initial start: iterated -> start, wrapped -> shared;"
        + "shared: iterated -> bad;"
        + "final bad: iterated -> bad;")
final class UnlockedIteration {
    private UnlockedIteration() {}

    @AfterReturning(value = "call(Collection+ java.util.Collections.synchronized*(..))", returning = "c")
    static void wrapped(Collection<?> c) {}

    @NotSynchronizedArgument(index = 0)
    @Before("(call(* Collection+.iterator()) || call(* java.util.List+.listIterator(..))) && target(c)")
    static void iterated(Collection<?> c) {}
}
