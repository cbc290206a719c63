package threadcheck.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import threadcheck.events.Detectors;
import threadcheck.events.Quiet;
import threadcheck.runtime.Loading;

/** Starts the detectors, and gives events to the JDK's classes that were loaded unseen. */
final class Detection implements Runnable {
    private final Instrumentation instrumentation;
    private final Servers servers;
    private final Setup setup;
    private final ClassLoader platform;
    /** The names of the JDK's classes that have their events, or need none. */
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    /** Whether classes get events. */
    volatile boolean isOn;
    /**
     * The JVM shows an agent no class that is loaded while the same thread is inside that agent. So after
     * a loader has been asked for a file, or the log written, the JDK may have classes that lack their events.
     */
    volatile boolean mayHaveMissed;

    Detection(Instrumentation instrumentation, Servers servers, Setup setup, ClassLoader platform) {
        this.instrumentation = instrumentation;
        this.servers = servers;
        this.setup = setup;
        this.platform = platform;
    }

    /** Call from outside the transformer. Returns whether any detector is wanted, and so will end the servers. */
    boolean start() throws IOException {
        Server server = servers.take();
        servers.giveBack(server);
        Server.Settings settings = server.settings;
        if (!settings.races && !settings.locks && !settings.blocking) {
            return false;
        }
        try {
            openUnsafe();
            // It has the hook for the program's end, and may first be needed inside the transformer.
            Class.forName("java.lang.ApplicationShutdownHooks");
            // A hook that had to load one of these would be called again by the loading.
            for (String name : setup.hookClasses) {
                Class.forName(name, true, null);
            }
        } catch (ReflectiveOperationException | LinkageError unsupported) {
            Loading.unknown("the detectors cannot run on this JVM, so give `--detect none`: " + unsupported);
            return false;
        }
        Quiet.enter();
        try {
            Detectors.start(settings.races, settings.locks, this, servers);
            Detectors.forbidBlocking(settings.nonBlockingThreads, settings.allowed, settings.uiThread);
            isOn = true;
            catchUp();
        } finally {
            Quiet.leave();
        }
        return true;
    }

    /** Exports it to the boot class path alone. Java 8 has no modules. */
    private void openUnsafe() throws ReflectiveOperationException {
        for (Method redefine : Instrumentation.class.getMethods()) {
            if (redefine.getName().equals("redefineModule")) {
                Method moduleOf = Class.class.getMethod("getModule");
                Map<String, Set<Object>> exports =
                        Collections.singletonMap("jdk.internal.misc", Collections.singleton(moduleOf.invoke(getClass())));
                redefine.invoke(instrumentation, moduleOf.invoke(Object.class), Collections.emptySet(), exports,
                        Collections.emptyMap(), Collections.emptySet(), Collections.emptyMap());
            }
        }
    }

    /** With a name like {@code a/B}. */
    void see(String name) {
        seen.add(name);
    }

    /** It runs before a thread starts, and from time to time. */
    @Override
    public void run() {
        if (mayHaveMissed) {
            try {
                catchUp();
            } catch (IOException failure) {
                fail(failure);
            }
        }
    }

    private synchronized void catchUp() throws IOException {
        mayHaveMissed = false;
        for (List<Class<?>> unseen = unseen(); !unseen.isEmpty(); unseen = unseen()) {
            List<Class<?>> chosen;
            Server server = servers.take();
            try {
                chosen = server.choose(unseen);
            } finally {
                servers.giveBack(server);
            }
            try {
                instrumentation.retransformClasses(chosen.toArray(new Class<?>[0]));
            } catch (UnmodifiableClassException | LinkageError | InternalError | UnsupportedOperationException refused) {
                fail(refused);
            }
        }
    }

    private static void fail(Throwable why) {
        Detectors.missesOrder();
        Loading.unknown("the detectors could not be added to the JDK's classes: " + why);
    }

    /** They count as seen from now on. */
    private List<Class<?>> unseen() {
        List<Class<?>> unseen = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            ClassLoader loader = type.getClassLoader();
            if ((loader == null || loader == platform) && !type.isArray()) {
                String name = type.getName().replace('.', '/');
                if (seen.add(name) && !Transformer.getsNothing(name) && instrumentation.isModifiableClass(type)
                        && type.getName().indexOf('/') < 0) {
                    unseen.add(type);
                }
            }
        }
        return unseen;
    }
}
