package threadcheck.monitor.jdk;

import java.util.stream.BaseStream;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.AfterThrowing;
import threadcheck.monitor.Protocol;

/** A {@code java.util.stream} pipeline was used again after an operation that ends it or adds a stage. */
@Protocol("consumed(s, *), used(s, *);"
        + "initial fresh: used -> fresh, consumed -> spent;"
        + "spent: consumed -> spent, used -> bad;"
        + "final bad;")
final class StreamUsedTwice {
    private StreamUsedTwice() {}

    @UsedUp
    @AfterReturning(value = "call(* java.util.stream.*Stream.*(..)) && target(s)"
            + " && !call(* *.isParallel()) && !call(* Object.*(..))", returning = "result")
    static void consumed(BaseStream<?, ?> s, Object result) {}

    @UnlessExpected(IllegalStateException.class)
    @AfterThrowing(value = "call(* java.util.stream.*Stream.*(..)) && target(s) && !call(* *.close())",
            throwing = "thrown")
    static void used(BaseStream<?, ?> s, IllegalStateException thrown) {}
}
