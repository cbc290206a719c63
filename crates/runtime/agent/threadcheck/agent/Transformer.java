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

    private final Host host;
    private final Locations locations;
    private final Servers servers;
    /** The JDK's other loader. The first is null. */
    private final ClassLoader platform = platformLoader();
    /** Whether a pattern may make a class own code wherever it comes from. */
    private final boolean hasPatterns;
    private volatile boolean hasFailed;

    private Transformer(Setup setup, Host host) {
        this.host = host;
        locations = new Locations(setup.folder);
        servers = new Servers(setup.server, host);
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
        Transformer transformer = new Transformer(setup, host);
        Loading.atExit("threadcheck-agent", transformer.servers);
        // One that can retransform comes after those that cannot, so JaCoCo sees the classes that its report reads.
        instrumentation.addTransformer(transformer, true);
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

    @Override
    public byte[] transform(
            ClassLoader source, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (source == null || source == platform) {
            return null;
        }
        // The program's code is on the stack, and may lack the right to start a process.
        return AccessController.doPrivileged(new PrivilegedAction<byte[]>() {
            @Override
            public byte[] run() {
                CodeSource code = domain == null ? null : domain.getCodeSource();
                Locations.Place place = locations.of(code == null ? null : code.getLocation());
                return redefined == null ? load(source, name, place, bytes) : redefine(source, redefined, place, bytes);
            }
        });
    }

    private byte[] load(ClassLoader source, String name, Locations.Place place, byte[] bytes) {
        boolean isWanted = place.isOwn || hasPatterns || host == Host.PROGRAM && !place.name.startsWith("jrt:/jdk.");
        if (!isWanted || name != null && isLeftAlone(name, place)) {
            return null;
        }
        return rewrite(source, place, bytes);
    }

    private static boolean isLeftAlone(String name, Locations.Place place) {
        for (String start : LEFT_ALONE) {
            if (name.startsWith(start) && (!place.isOwn || start.equals("threadcheck/"))) {
                return true;
            }
        }
        // The callers of a proxy check its interfaces' rules.
        return name.startsWith("$Proxy", name.lastIndexOf('/') + 1)
                || !place.isOwn && Loading.isTestFramework(name.replace('/', '.'));
    }

    /** A debugger or a mocking library changes a class, which cannot gain or lose a method. */
    private byte[] redefine(ClassLoader source, Class<?> redefined, Locations.Place place, byte[] bytes) {
        Loader.Change earlier = Loader.of(source).changes.get(redefined.getName());
        if (earlier == null) {
            return null;
        }
        return earlier.isOf(bytes) ? earlier.after : rewrite(source, place, bytes);
    }

    private byte[] rewrite(ClassLoader source, Locations.Place place, byte[] bytes) {
        Loader loader = Loader.of(source);
        Server.Answer answer = ask(loader, source, place, bytes);
        if (answer == null) {
            return null;
        }
        if (answer.isOwn) {
            Loading.own(answer.name);
            if (stubsMocks(bytes)) {
                Loading.stubs(answer.name);
            }
            for (String message : answer.unchecked) {
                Loading.unchecked(message);
            }
            for (String message : answer.unknown) {
                Loading.unknown(message);
            }
        }
        if (answer.bytes == null || !findsRuntime(source, answer)) {
            return null;
        }
        loader.changes.put(answer.name, new Loader.Change(bytes, answer.bytes));
        return answer.bytes;
    }

    private static boolean stubsMocks(byte[] bytes) {
        String constants = new String(bytes, StandardCharsets.ISO_8859_1);
        return constants.contains("org/mockito/")
                && (constants.contains("org/mockito/stubbing/")
                        || constants.contains("BDDMockito") || constants.contains("verify"));
    }

    /** Null if there is no answer. The program then goes on without further checks. */
    private Server.Answer ask(Loader loader, ClassLoader source, Locations.Place place, byte[] bytes) {
        if (hasFailed) {
            return null;
        }
        try {
            Server server = servers.take();
            Server.Answer answer = null;
            try {
                answer = server.rewrite(loader, source, place, bytes);
                return answer;
            } finally {
                servers.giveBack(answer == null ? null : server);
                if (answer == null) {
                    server.close();
                }
            }
        } catch (IOException | RuntimeException failure) {
            hasFailed = true;
            Loading.unknown("the threadcheck binary could not be started or has ended,"
                    + " so later classes were not checked: " + failure);
        } catch (VirtualMachineError exhausted) {
            Loading.unknown("a class was loaded without checks: " + exhausted);
        }
        return null;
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
