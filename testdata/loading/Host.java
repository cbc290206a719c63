import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a subclass of {@code App} from the folder {@code classes} in the way that its argument names. */
public final class Host {
    public static void main(String[] arguments) throws Exception {
        URL[] path = {Path.of("classes").toUri().toURL()};
        switch (arguments[0]) {
            case "isolated" -> run(new URLClassLoader(path, null));
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> run(new URLClassLoader(path, null))));
            case "defined" -> run(new Defining());
            case "hiding" -> run(new Hiding(path));
            case "waiting" -> {
                Waiting loader = new Waiting(path);
                run(loader);
                if (loader.other.getState() != Thread.State.TERMINATED) Runtime.getRuntime().halt(9);
                System.out.println("it has waited");
            }
            case "killing" -> {
                server().destroyForcibly();
                run(new URLClassLoader(path, null));
            }
            case "halting" -> Runtime.getRuntime().halt(0);
            default -> {
                Files.writeString(Path.of("server.pid"), Long.toString(server().pid()));
                Thread.sleep(600_000);
            }
        }
    }

    private static ProcessHandle server() {
        return ProcessHandle.current().children().findFirst().orElseThrow();
    }

    private static void run(ClassLoader loader) {
        try {
            loader.loadClass("App$Heir").getMethod("main", String[].class).invoke(null, (Object) new String[] {"now"});
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Gives its class neither a location nor a resource. */
    private static final class Defining extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) {
            try {
                byte[] bytes = Files.readAllBytes(Path.of("classes", name + ".class"));
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException missing) {
                throw new UncheckedIOException(missing);
            }
        }
    }

    /** Finds only the JDK's classes and its own. */
    private static final class Hiding extends URLClassLoader {
        Hiding(URL[] path) {
            super(path, null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("threadcheck.")) throw new ClassNotFoundException(name);
            return super.loadClass(name, resolve);
        }
    }

    /** While the agent asks it for a resource, it waits for another thread to load a class. */
    private static final class Waiting extends URLClassLoader {
        private final Thread other = new Thread(() -> new Late());

        Waiting(URL[] path) {
            super(path, null);
        }

        @Override
        public URL getResource(String name) {
            if (other.getState() == Thread.State.NEW) other.start();
            try {
                other.join();
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
            return super.getResource(name);
        }
    }

    private static final class Late {}
}
