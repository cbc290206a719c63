package running;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A violation that repeats, beside the least that the JVM takes to name a caller. */
@State(Scope.Thread)
@Fork(jvmArgsAppend = "-Dthreadcheck.mode=log")
public class Violations {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private final Subject subject = new Subject();

    @Benchmark public int repeated() { return subject.nameChecked(); }
    @Benchmark public Object callerClass() { return WALKER.getCallerClass(); }
    @Benchmark public Object stackTrace() { return new Throwable().getStackTrace(); }
}
