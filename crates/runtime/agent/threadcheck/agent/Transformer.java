package threadcheck.agent;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.AccessController;
import java.security.CodeSource;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import threadcheck.runtime.Loading;

/** Trades each class that is loaded with a server. */
public final class Transformer implements ClassFileTransformer {
    /** The packages of classes that the JDK makes at run time, and of libraries that only run tests. */
    private static final String[] LEFT_ALONE = {
        "com/sun/proxy/", "jdk/internal/", "jdk/proxy", "net/bytebuddy/", "org/jacoco/", "sun/reflect/", "threadcheck/",
    };
    /** The runtime's checks get events, and the rest of this jar does not. */
    private static final String[] OURS = {
        "threadcheck/agent/", "threadcheck/events/", "threadcheck/explore/", "threadcheck/scheduler/",
        "threadcheck/vm/",
    };
    private static final long LONGEST_START_MILLISECONDS = 60_000;

    private final Host host;
    private final Locations locations;
    private final Servers servers;
    private final Observer observer;
    /** The JDK's other loader. The first is null. */
    private final ClassLoader platform = platformLoader();
    /** Whether a pattern may make a class own code wherever it comes from. */
    private final boolean hasPatterns;
    private volatile boolean hasFailed;
    private volatile boolean hasOwnCode;

    private Transformer(Instrumentation instrumentation, Setup setup, Host host) {
        this.host = host;
        locations = new Locations(setup.folder, setup.ownFiles);
        servers = new Servers(setup.server, host);
        observer = setup.patchedSites.isEmpty()
                ? new Detection(instrumentation, servers, setup, platform)
                : new Scheduling(servers, setup);
        hasPatterns = setup.hasPatterns;
    }

    /** Does nothing if the agent is named twice, or checks are off. */
    public static void install(Instrumentation instrumentation) throws IOException {
        Host host = Host.find();
        if (host == Host.TOOL && !Host.maySkipTests()) {
            return;
        }
        Setup setup = new Setup();
        if (!Loading.begin(setup.log)) {
            return;
        } else if (host == Host.TOOL) {
            if (!setup.log.isEmpty()) {
                Loading.unknown("Gradle may have skipped tests as up to date;"
                        + " start it right after `--`, or give it --rerun-tasks");
            }
            return;
        }
        Transformer transformer = new Transformer(instrumentation, setup, host);
        // One that can retransform comes after those that cannot, so JaCoCo sees the classes that its report reads.
        instrumentation.addTransformer(transformer, true);
        if (host != Host.PROGRAM || !transformer.startDetectors()) {
            Loading.atExit("threadcheck-agent", transformer.servers);
        }
    }

    private boolean startDetectors() {
        try {
            return observer.start();
        } catch (IOException | RuntimeException failure) {
            fail(failure);
            return false;
        }
    }

    /** Maven pays for the detectors only if own code runs in it. A transformer cannot start them on its own thread. */
    private void startDetectorsInMaven() {
        Thread starter = new Thread("threadcheck-start") {
            @Override
            public void run() {
                startDetectors();
            }
        };
        starter.start();
        try {
            starter.join(LONGEST_START_MILLISECONDS);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    private static ClassLoader platformLoader() {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        while (loader.getParent() != null) {
            loader = loader.getParent();
        }
        return loader.getClass().getClassLoader() == null && loader != ClassLoader.getSystemClassLoader()
                ? loader
                : null;
    }

    /** For a class of the boot loader. */
    static boolean getsNothing(String name) {
        for (String start : OURS) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public byte[] transform(
            ClassLoader source, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        boolean hasEvents = observer.isOn;
        boolean isOfJdk = source == null || source == platform;
        if (isOfJdk && (!hasEvents || name == null || getsNothing(name))) {
            return null;
        } else if (hasEvents) {
            observer.enter();
        }
        try {
            if (isOfJdk && !observer.seesJdkClass(name)) {
                return null;
            }
            // The program's code is on the stack, and may lack the right to start a process.
            return AccessController.doPrivileged(new PrivilegedAction<byte[]>() {
                @Override
                public byte[] run() {
                    if (isOfJdk) {
                        return loadFromJdk(name, new Request(source, Locations.NOWHERE, bytes));
                    }
                    CodeSource code = domain == null ? null : domain.getCodeSource();
                    Locations.Place place = locations.of(code == null ? null : code.getLocation());
                    Request request = new Request(observer.standIn(source), place, bytes);
                    request.definer = source;
                    byte[] known = observer.known(request);
                    return known != null ? known : load(name, redefined, request);
                }
            });
        } finally {
            if (hasEvents) {
                observer.leave();
            }
        }
    }

    private byte[] loadFromJdk(String name, Request request) {
        if (servers.isExiting()) {
            // Starting a server may need this very class.
            observer.missesEvents();
            return null;
        }
        request.role = Request.Role.JDK;
        request.getsEvents = true;
        Server.Answer answer = ask(request);
        if (answer == null) {
            return null;
        }
        for (String message : answer.unknown) {
            observer.missesEvents();
            Loading.unknown(message);
        }
        return answer.bytes;
    }

    private byte[] load(String name, Class<?> redefined, Request request) {
        Locations.Place place = request.place;
        if (name != null && isLeftAlone(name, place)) {
            return null;
        }
        boolean isFramework = !place.isOwn && name != null && Loading.isTestFramework(name.replace('/', '.'));
        boolean isOfJdk = place.name.startsWith("jrt:/jdk.");
        Request.Role other = isFramework || isOfJdk ? Request.Role.FRAMEWORK : Request.Role.LIBRARY;
        request.role = place.isOwn ? Request.Role.OWN : other;
        request.getsChecks = !isFramework && (place.isOwn || hasPatterns || host == Host.PROGRAM && !isOfJdk);
        if (redefined != null) {
            return redefine(redefined, request);
        } else if (place.isOwn && host == Host.MAVEN && isFirstOwnClass()) {
            startDetectorsInMaven();
        }
        request.getsEvents = observer.isOn;
        request.mayAddMembers = request.getsEvents;
        return request.getsChecks || request.getsEvents ? rewrite(request) : null;
    }

    private synchronized boolean isFirstOwnClass() {
        boolean isFirst = !hasOwnCode;
        hasOwnCode = true;
        return isFirst;
    }

    private static boolean isLeftAlone(String name, Locations.Place place) {
        for (String start : LEFT_ALONE) {
            if (name.startsWith(start) && (!place.isOwn || start.equals("threadcheck/"))) {
                return true;
            }
        }
        // The callers of a proxy check its interfaces' rules.
        return name.startsWith("$Proxy", name.lastIndexOf('/') + 1);
    }

    /** A debugger or a mocking library changes a class, which cannot gain or lose a member. */
    private byte[] redefine(Class<?> redefined, Request request) {
        Loader.Change earlier = Loader.of(request.source).changes.get(redefined.getName());
        if (earlier == null) {
            return null;
        } else if (earlier.isOf(request.bytes)) {
            return earlier.after;
        }
        request.getsChecks &= earlier.after != null;
        request.getsEvents = observer.isOn;
        request.mayAddMembers = earlier.mayHaveMembers;
        return rewrite(request);
    }

    private byte[] rewrite(Request request) {
        Server.Answer answer = ask(request);
        if (answer == null) {
            return null;
        }
        if (answer.isOwn) {
            tellOfOwn(answer, request);
        } else if (observer.needsEveryLibrary()) {
            for (String message : answer.unknown) {
                Loading.unknown(message);
            }
        }
        if (answer.bytes == null || !observer.loadsRuntimeLater(request.source) && !findsRuntime(request.source, answer)) {
            return null;
        }
        Loader.Change change = new Loader.Change(request, answer.hasChecks ? answer.bytes : null);
        Loader.of(request.source).changes.put(answer.name, change);
        return answer.bytes;
    }

    private void tellOfOwn(Server.Answer answer, Request request) {
        if (isFirstOwnClass() || host == Host.MAVEN || !answer.unchecked.isEmpty() || !answer.unknown.isEmpty()) {
            observer.mayHaveMissed = true;
        }
        Loading.own(answer.name);
        if (stubsMocks(request.bytes)) {
            Loading.stubs(answer.name);
        }
        for (String message : answer.unchecked) {
            Loading.unchecked(message);
        }
        for (String message : answer.unknown) {
            Loading.unknown(message);
        }
    }

    private static boolean stubsMocks(byte[] bytes) {
        String constants = new String(bytes, StandardCharsets.ISO_8859_1);
        return constants.contains("org/mockito/")
                && (constants.contains("org/mockito/stubbing/")
                        || constants.contains("BDDMockito") || constants.contains("verify"));
    }

    /** Null if there is no answer. The program then goes on without further checks. */
    private Server.Answer ask(Request request) {
        if (hasFailed) {
            return null;
        }
        try {
            Server server = servers.take();
            Server.Answer answer = null;
            try {
                answer = askWithSites(server, request);
                return answer;
            } finally {
                servers.giveBack(answer == null ? null : server);
                if (answer == null) {
                    server.close();
                }
            }
        } catch (IOException | RuntimeException failure) {
            fail(failure);
        } catch (VirtualMachineError exhausted) {
            giveUp("a class was loaded without checks: " + exhausted);
        }
        return null;
    }

    /** The sites of a class are numbered from the first that is free, which another thread may take meanwhile. */
    private Server.Answer askWithSites(Server server, Request request) throws IOException {
        if (request.getsEvents && observer.nextSite() < 0) {
            request.getsEvents = false;
            giveUp("so many classes were loaded that the detectors have stopped");
        }
        Server.Answer first = null;
        while (true) {
            int firstSite = request.getsEvents ? observer.nextSite() : 0;
            Server.Answer answer = server.rewrite(request, firstSite);
            if (answer.hasAskedLoader) {
                observer.mayHaveMissed = true;
            }
            if (first != null) {
                // The server tells of some problems only once.
                answer.unchecked = first.unchecked;
                answer.unknown = first.unknown;
            }
            if (!request.getsEvents || observer.add(request, answer, firstSite)) {
                return answer;
            }
            first = answer;
        }
    }

    private void fail(Exception failure) {
        hasFailed = true;
        giveUp("the threadcheck binary could not be started or has ended,"
                + " so later classes were not checked: " + failure);
    }

    private void giveUp(String why) {
        if (observer.isOn) {
            observer.missesEvents();
        }
        Loading.unknown(why);
    }

    /**
     * A loader of OSGi's hides the boot class path from its classes, but not from other code. Once it has
     * given a class to anyone, the JVM does not ask it again (JVMS 5.3.2).
     */
    private static boolean findsRuntime(ClassLoader source, Server.Answer answer) {
        for (String needed : answer.needs) {
            try {
                Class.forName(needed, false, source);
            } catch (ClassNotFoundException | LinkageError hidden) {
                Loading.unchecked("the classes of a " + source.getClass().getName()
                        + " are not checked, as it does not find " + needed);
                return false;
            }
        }
        return true;
    }
}
