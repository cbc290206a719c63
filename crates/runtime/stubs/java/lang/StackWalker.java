package java.lang;

import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Only for compiling against. It has what the runtime uses of the class in Java 10. */
public final class StackWalker {
    public enum Option { RETAIN_CLASS_REFERENCE, SHOW_REFLECT_FRAMES }

    public interface StackFrame {
        String getClassName();

        String getMethodName();

        String getDescriptor();

        Class<?> getDeclaringClass();

        int getByteCodeIndex();

        StackTraceElement toStackTraceElement();
    }

    private StackWalker() {}

    public static StackWalker getInstance(Set<Option> options, int estimatedDepth) {
        throw new UnsupportedOperationException();
    }

    public <T> T walk(Function<? super Stream<StackFrame>, ? extends T> function) {
        throw new UnsupportedOperationException();
    }
}
