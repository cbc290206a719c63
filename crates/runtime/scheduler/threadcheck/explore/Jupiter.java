package threadcheck.explore;

import static threadcheck.explore.Reflection.call;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import threadcheck.scheduler.Failures;
import threadcheck.scheduler.Silence;

/**
 * Runs a test of JUnit 5 or 6 through Jupiter's own engine. It takes the place of the launcher, which build tools
 * bring themselves and which is therefore seldom on a project's class path.
 */
final class Jupiter extends Subject implements InvocationHandler {
    private static final String PLATFORM = "org.junit.platform.engine.";
    private static final String ENGINE = PLATFORM + "TestEngine";
    private static final String DESCRIPTOR = PLATFORM + "TestDescriptor";
    private static final String RESULT = PLATFORM + "TestExecutionResult";

    private Object engine;
    private Object configuration;
    private Object selector;
    private JupiterSettings settings;
    /** Whether the engine has run the test, and has not skipped it. */
    private boolean hasRun;
    /** Null if the test needs the engine. */
    private PlainJupiter plain;
    private ClassLoader plainLoader;

    @Override
    public void run(ClassLoader loader) throws Throwable {
        if (hasRun && !needsFramework && findPlain(loader)) {
            plain.run();
            skipped = plain.skipped;
            return;
        }
        Object request;
        Silence.beginUnscheduled();
        try {
            request = prepare(loader);
        } catch (ClassNotFoundException | NoClassDefFoundError missing) {
            problem = "this is a JUnit 5 test, and the class path lacks " + missing.getMessage()
                    + "; add junit-jupiter-engine and what it needs to --classpath";
            return;
        } finally {
            Silence.endUnscheduled();
        }
        skipped = null;
        if (request != null) {
            call(ENGINE, engine, "execute", request);
            hasRun = skipped == null;
        }
    }

    private boolean findPlain(ClassLoader loader) throws Throwable {
        Silence.beginUnscheduled();
        try {
            if (loader != plainLoader && id.matches("[^/]*/\\[class:[^/]*/\\[method:[^/]*") && settings.arePlain()) {
                plain = PlainJupiter.of(Class.forName(className, false, loader), method);
            }
            plainLoader = loader;
            return plain != null;
        } finally {
            Silence.endUnscheduled();
        }
    }

    /** Null for the listing. */
    private Object prepare(ClassLoader loader) throws Throwable {
        if (engine == null) {
            engine = Reflection.type("org.junit.jupiter.engine.JupiterTestEngine").getConstructor().newInstance();
            settings = new JupiterSettings(loader);
            configuration = proxy(Reflection.type(PLATFORM + "ConfigurationParameters"), settings);
        }
        String selectors = PLATFORM + "discovery.DiscoverySelectors";
        selector = id.isEmpty()
                ? call(selectors, null, "selectClass", Class.forName(className, false, loader))
                : call(selectors, null, "selectUniqueId", id);
        Object discovery = proxy(Reflection.type(PLATFORM + "EngineDiscoveryRequest"), this);
        Object root = call(ENGINE, engine, "discover", discovery,
                call(PLATFORM + "UniqueId", null, "forEngine", "junit-jupiter"));
        if (id.isEmpty()) {
            list(root);
            return null;
        } else if (((Collection<?>) call(DESCRIPTOR, root, "getChildren")).isEmpty()) {
            problem = className + " has no test " + id;
            return null;
        }
        return executionRequest(root);
    }

    private void list(Object descriptor) throws Throwable {
        Object source = ((Optional<?>) call(DESCRIPTOR, descriptor, "getSource")).orElse(null);
        String sources = PLATFORM + "support.descriptor.MethodSource";
        if (Reflection.type(sources).isInstance(source)) {
            String name = (String) call(sources, source, "getMethodName");
            String owner = (String) call(sources, source, "getClassName");
            String nested = owner.startsWith(className + "$") ? owner.substring(className.length() + 1) + "." : "";
            if (method.isEmpty() || method.equals(name) && nested.isEmpty()) {
                add(nested + name, descriptor);
            }
        } else if (descriptor.getClass().getSimpleName().equals("ClassTemplateTestDescriptor")) {
            add(method.isEmpty() ? "all" : method, descriptor);
            return;
        }
        for (Object child : (Collection<?>) call(DESCRIPTOR, descriptor, "getChildren")) {
            list(child);
        }
    }

    private void add(String name, Object descriptor) throws Throwable {
        addTest(name, call(DESCRIPTOR, descriptor, "getUniqueId").toString(),
                !(Boolean) call(DESCRIPTOR, descriptor, "isTest"));
    }

    /** Its factory has gained parameters from version to version, so the longest is filled in by their types. */
    private Object executionRequest(Object root) throws Throwable {
        Class<?> type = Reflection.type(PLATFORM + "ExecutionRequest");
        Executable longest = type.getConstructors().length > 0 ? type.getConstructors()[0] : null;
        for (Method factory : type.getMethods()) {
            if (factory.getName().equals("create")
                    && (longest == null || factory.getParameterCount() > longest.getParameterCount())) {
                longest = factory;
            }
        }
        List<Object> values = new ArrayList<>();
        for (Class<?> parameter : longest.getParameterTypes()) {
            if (parameter.isInstance(root) || parameter.isInstance(configuration)) {
                values.add(parameter.isInstance(root) ? root : configuration);
            } else if (parameter.getSimpleName().equals("CancellationToken")) {
                values.add(call(parameter.getName(), null, "disabled"));
            } else if (parameter.isInterface()) {
                values.add(proxy(parameter, this));
            } else {
                // The store of one request has that of the session as its parent.
                Constructor<?> store = parameter.getConstructor(parameter);
                values.add(store.newInstance(store.newInstance((Object) null)));
            }
        }
        return longest instanceof Method
                ? ((Method) longest).invoke(null, values.toArray())
                : ((Constructor<?>) longest).newInstance(values.toArray());
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    /** Answers for the request of the discovery, for the listeners, and for the folder of a test's files. */
    @Override
    public Object invoke(Object self, Method called, Object[] given) throws Throwable {
        Silence.beginUnscheduled();
        try {
            return answer(self, called, given);
        } finally {
            Silence.endUnscheduled();
        }
    }

    private Object answer(Object self, Method called, Object[] given) throws Throwable {
        switch (called.getName()) {
            case "getSelectorsByType":
                return ((Class<?>) given[0]).isInstance(selector)
                        ? Collections.singletonList(selector) : Collections.emptyList();
            case "getFiltersByType":
                return Collections.emptyList();
            case "getConfigurationParameters":
                return configuration;
            case "getRootDirectory":
            case "createOutputDirectory":
                return Files.createTempDirectory("threadcheck-");
            case "dynamicTestRegistered":
                if (tests.size() < Short.MAX_VALUE && !call(DESCRIPTOR, given[0], "getUniqueId").toString().equals(id)
                        && (Boolean) call(DESCRIPTOR, given[0], "isTest")) {
                    add((String) call(DESCRIPTOR, given[0], "getDisplayName"), given[0]);
                }
                return null;
            case "executionSkipped":
                skipped = String.valueOf(given[1]);
                return null;
            case "executionFinished":
                finish(given[1]);
                return null;
            case "hashCode":
                return 1;
            case "equals":
                return self == given[0];
            case "toString":
                return "threadcheck";
            default:
                return called.getReturnType().isInterface() ? proxy(called.getReturnType(), this) : null;
        }
    }

    private void finish(Object result) throws Throwable {
        Throwable thrown = (Throwable) ((Optional<?>) call(RESULT, result, "getThrowable")).orElse(null);
        if (call(RESULT, result, "getStatus").toString().equals("ABORTED")) {
            skipped = thrown == null ? "it was aborted" : String.valueOf(thrown.getMessage());
        } else if (thrown != null) {
            Failures.fails(thrown);
        }
    }
}
