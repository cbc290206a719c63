package detectors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import reactor.blockhound.BlockHound;

/**
 * {@code WithBlockHound REPORT CLASS ARGUMENT...} runs a program under BlockHound, with the
 * integrations that its libraries bring. The report lists the methods that made a blocking call.
 */
public final class WithBlockHound {
    private WithBlockHound() {}

    public static void main(String[] args) throws Exception {
        Set<String> methods = new ConcurrentSkipListSet<>();
        BlockHound.install(builder -> builder.blockingMethodCallback(call -> methods.add(ownCaller())));
        Object arguments = Arrays.copyOfRange(args, 2, args.length);
        Class.forName(args[1]).getMethod("main", String[].class).invoke(null, arguments);
        Files.write(Path.of(args[0]), methods);
    }

    private static String ownCaller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String type = frame.getClassName();
            if (type.startsWith("detectors.") && !type.equals(WithBlockHound.class.getName())) {
                return frame.getMethodName();
            }
        }
        return "(a library)";
    }
}
