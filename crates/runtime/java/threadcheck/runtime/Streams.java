package threadcheck.runtime;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.SelectableChannel;

/** The built-in predicate about streams and channels. */
public final class Streams implements ThreadState.Question {
    /** How the names of the JDK's streams for sockets, channels and processes start. */
    private static final String[] BLOCKING = {
        "java.lang.ProcessImpl$", "java.lang.UNIXProcess$", "java.net.Socket", "sun.net.www.", "sun.nio.ch.",
        "sun.security.ssl.",
    };

    private Streams() {}

    public static boolean isNonBlocking(Object self) throws ReflectiveOperationException {
        return self == null || ThreadState.ask(new Streams(), self, true);
    }

    @Override
    public boolean about(Object stream) {
        if (stream instanceof SelectableChannel) {
            return !((SelectableChannel) stream).isBlocking();
        } else if (stream instanceof FileOutputStream) {
            return isConsole((FileOutputStream) stream);
        }
        for (String start : BLOCKING) {
            if (stream.getClass().getName().startsWith(start)) {
                return false;
            }
        }
        return !(stream instanceof FileInputStream);
    }

    private static boolean isConsole(FileOutputStream stream) {
        try {
            return stream.getFD() == FileDescriptor.out || stream.getFD() == FileDescriptor.err;
        } catch (IOException withoutDescriptor) {
            return false;
        }
    }
}
