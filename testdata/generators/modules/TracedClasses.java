import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The compiled traced copies of a batch of programs, which can be loaded any number of times. */
final class TracedClasses {
    private static final String PROBE = "probe.Probe";
    private static final String PROBE_SOURCE =
            """
            package probe;
            public final class Probe {
                public static java.util.function.BiConsumer<String, Object[]> listener;
                public static void enter(Object... nameAndArguments) { listener.accept("enter", nameAndArguments); }
                public static <T> T exit(T result) { listener.accept("exit", new Object[] {result}); return result; }
                public static void threw(Throwable thrown) { listener.accept("threw", new Object[] {thrown}); }
                public static void passed(Throwable thrown) { listener.accept("passed", new Object[] {thrown}); }
                public static void step() { listener.accept("step", null); }
            }
            """;

    private final Map<String, byte[]> bytes = new HashMap<>();
    private final Class<?> probe;

    TracedClasses(List<Program> programs, Javac javac, Path folder) throws IOException, ClassNotFoundException {
        Map<String, String> sources = new HashMap<>(Map.of("probe/Probe.java", PROBE_SOURCE));
        programs.forEach(program -> sources.putAll(Listing.files(program, true)));
        // Linking a concatenation anew in each class loader would take most of the time.
        Path classes = javac.compile(sources, folder, "-XDstringConcat=inline");
        try (Stream<Path> paths = Files.walk(classes)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                String name = classes.relativize(path)
                        .toString()
                        .replace(path.getFileSystem().getSeparator(), ".");
                bytes.put(name.substring(0, name.length() - ".class".length()), Files.readAllBytes(path));
            }
        }
        probe = new Loader().loadClass(PROBE);
    }

    void listen(BiConsumer<String, Object[]> listener) throws ReflectiveOperationException {
        probe.getField("listener").set(null, listener);
    }

    /** Returns a loader in which no class of a program has been initialised. */
    ClassLoader freshLoader() {
        return new Loader();
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(ClassLoader.getPlatformClassLoader());
            setDefaultAssertionStatus(true);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(PROBE) && probe != null) return probe;
            byte[] found = bytes.get(name);
            if (found == null) throw new ClassNotFoundException(name);
            return defineClass(name, found, 0, found.length);
        }
    }
}
