package threadcheck.runtime;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** In {@code Mono.fromCallable(queue::take)}, own code has only a frame that a stack trace hides. */
final class MethodReferences {
    /** What stands for such a frame's method. */
    private static final String METHOD = "<reference>";

    private MethodReferences() {}

    /** The current stack with a frame for each method reference. Java 8 has only the plain one. */
    static List<StackTraceElement> withFrames(List<StackTraceElement> plain) {
        try {
            Class<?> walker = Class.forName("java.lang.StackWalker");
            Class<?> option = Class.forName("java.lang.StackWalker$Option");
            Method element = Class.forName("java.lang.StackWalker$StackFrame").getMethod("toStackTraceElement");
            Object showsHidden = option.getField("SHOW_HIDDEN_FRAMES").get(null);
            List<Object> walked = new ArrayList<>();
            Consumer<Object> collect = walked::add;
            walker.getMethod("forEach", Consumer.class)
                    .invoke(walker.getMethod("getInstance", option).invoke(null, showsHidden), collect);
            List<StackTraceElement> frames = new ArrayList<>();
            for (Object frame : walked) {
                frames.add(named((StackTraceElement) element.invoke(frame)));
            }
            return Arrays.asList(Finding.withoutOurs(frames));
        } catch (ReflectiveOperationException beforeJava9) {
            return plain;
        }
    }

    private static StackTraceElement named(StackTraceElement frame) {
        int end = frame.getClassName().indexOf("$$Lambda");
        return end < 0 ? frame : new StackTraceElement(frame.getClassName().substring(0, end), METHOD, null, -1);
    }
}
