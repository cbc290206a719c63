import java.lang.instrument.Instrumentation;

/** A program of one class, and an agent that does nothing. */
public final class Empty {
    private Empty() {}

    public static void premain(String arguments, Instrumentation instrumentation) {}

    public static void main(String[] arguments) {}
}
