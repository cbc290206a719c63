package threadcheck.runtime;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.function.Function;

/** A frame as {@code StackWalker} gives it. This class is loaded only on Java 10 and later. */
final class WalkedFrame extends LiveFrame {
    /** The JVM gives frames in batches. The first is to reach past our own frames, to the checked method's caller. */
    private static final int USUAL_DEPTH = 10;
    private static final StackWalker WALKER = StackWalker.getInstance(
            EnumSet.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_REFLECT_FRAMES), USUAL_DEPTH);

    private final StackWalker.StackFrame frame;

    private WalkedFrame(StackWalker.StackFrame frame) {
        super(null);
        this.frame = frame;
    }

    /** See {@link LiveFrame#walk}. */
    static <T> T read(Function<Iterator<LiveFrame>, T> reader) {
        return WALKER.walk(stream -> {
            // The iterator of a mapped stream is far slower.
            Iterator<StackWalker.StackFrame> frames = stream.iterator();
            return reader.apply(new Iterator<LiveFrame>() {
                @Override
                public boolean hasNext() {
                    return frames.hasNext();
                }

                @Override
                public LiveFrame next() {
                    return new WalkedFrame(frames.next());
                }
            });
        });
    }

    @Override
    StackTraceElement element() {
        return frame.toStackTraceElement();
    }

    @Override
    String className() {
        return frame.getClassName();
    }

    @Override
    Class<?> type() {
        return frame.getDeclaringClass();
    }

    @Override
    String descriptor() {
        try {
            return frame.getDescriptor();
        } catch (TypeNotPresentException | LinkageError missingType) {
            // Since Java 22 this loads the types that the descriptor names.
            return super.descriptor();
        }
    }

    @Override
    Object instruction() {
        return Arrays.asList(className(), frame.getMethodName(), descriptor(), frame.getByteCodeIndex());
    }

    @Override
    Object offset() {
        return frame.getByteCodeIndex();
    }
}
