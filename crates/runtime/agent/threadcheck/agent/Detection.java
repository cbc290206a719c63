package threadcheck.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import threadcheck.events.Detectors;
import threadcheck.events.Quiet;
import threadcheck.events.Sites;
import threadcheck.runtime.Loading;

/** Starts the detectors, and gives events to the JDK's classes that were loaded unseen. */
final class Detection extends Observer implements Runnable {
    /**
     * The first has the hook for the program's end. The transformer needs the others only now and then,
     * and would fail if that were while it was called for one of them.
     */
    private static final String[] PRELOADED = {
        "java.lang.ApplicationShutdownHooks",
        "java.lang.InterruptedException",
        "java.util.HashMap$TreeNode",
        "java.util.concurrent.ConcurrentHashMap$CounterCell",
        "java.util.concurrent.ConcurrentHashMap$ForwardingNode",
        "java.util.concurrent.TimeUnit",
        "java.util.concurrent.locks.AbstractQueuedSynchronizer$ExclusiveNode",
    };

    private final Instrumentation instrumentation;
    private final Servers servers;
    private final Setup setup;
    private final ClassLoader platform;
    /** The names of the JDK's classes that have their events, or need none. */
    private final Set<String> seen = Collections.synchronizedSet(new HashSet<String>());
    private int calls;

    Detection(Instrumentation instrumentation, Servers servers, Setup setup, ClassLoader platform) {
        this.instrumentation = instrumentation;
        this.servers = servers;
        this.setup = setup;
        this.platform = platform;
    }

    @Override
    boolean start() throws IOException {
        Server server = servers.take();
        servers.giveBack(server);
        Server.Settings settings = server.settings;
        if (!settings.races && !settings.locks && !settings.blocking) {
            return false;
        }
        try {
            openUnsafe();
            preload();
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
            catchUp();
        } finally {
            Quiet.leave();
        }
        return true;
    }

    private static void preload() {
        for (String name : PRELOADED) {
            try {
                Class.forName(name, true, null);
            } catch (ClassNotFoundException inOtherVersions) {
                // Then nothing needs it.
            }
        }
    }

    /** Exports it to the boot class path alone. Java 8 has no modules. */
    private void openUnsafe() throws ReflectiveOperationException {
        for (Method redefine : Instrumentation.class.getMethods()) {
            if (redefine.getName().equals("redefineModule")) {
                Method moduleOf = Class.class.getMethod("getModule");
                Set<Object> ours = Collections.singleton(moduleOf.invoke(getClass()));
                Map<String, Set<Object>> exports = Collections.singletonMap("jdk.internal.misc", ours);
                redefine.invoke(instrumentation, moduleOf.invoke(Object.class), Collections.emptySet(), exports,
                        Collections.emptyMap(), Collections.emptySet(), Collections.emptyMap());
            }
        }
    }

    @Override
    void enter() {
        Quiet.enter();
    }

    @Override
    void leave() {
        Quiet.leave();
    }

    @Override
    boolean seesJdkClass(String name) {
        seen.add(name);
        return true;
    }

    @Override
    int nextSite() {
        return Sites.hasRoom() ? Sites.next() : -1;
    }

    @Override
    boolean add(Request request, Server.Answer answer, int firstSite) {
        if (answer.isOwn) {
            Detectors.ownCodeIsIn(request.source);
        }
        return answer.sites.length == 0 || Sites.add(firstSite, answer.sites, request.source);
    }

    @Override
    void missesEvents() {
        Detectors.missesOrder();
    }

    /** It runs before a thread starts, and from time to time. */
    @Override
    public void run() {
        // A virtual thread hides the classes that it loads at some points too.
        if (isOn && (mayHaveMissed || Integer.bitCount(++calls) == 1)) {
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
            Class<?>[] classes = chosen.toArray(new Class<?>[0]);
            // So the transformer first runs for a class that is loaded already, and loads what it needs itself.
            isOn = true;
            try {
                instrumentation.retransformClasses(classes);
            } catch (UnmodifiableClassException | LinkageError | InternalError | RuntimeException refused) {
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
