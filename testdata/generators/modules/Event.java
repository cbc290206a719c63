import java.util.List;
import java.util.Map;

/** Something that happens during a call, and that a contract may forbid. */
sealed interface Event {
    /** A method starts, with these values of its parameters and of the module's state. */
    record Entered(Method method, Map<String, Object> values) implements Event {}

    /**
     * A method ends.
     *
     * @param values those on entry, with {@code result} and with the primed names for the state now
     * @param state the fields and the abstractions now
     * @param wasConsistent whether the invariants held on entry
     */
    record Left(
            Method method,
            Map<String, Object> values,
            Map<String, Object> state,
            boolean isNormal,
            boolean wasConsistent)
            implements Event {}

    /** The invariants stop holding, or do not hold yet. That is a fault only if other code then runs. */
    record Inconsistent() implements Event {}

    /**
     * The JVM or the JDK throws, as opposed to a {@code throw} of the program.
     *
     * @param lines the program's lines on the stack, the innermost first
     * @param jdkMethod the method of the JDK that the program called, or null if the program's own instruction failed
     */
    record Thrown(Throwable exception, List<Integer> lines, String jdkMethod) implements Event {}
}
