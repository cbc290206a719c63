package threadcheck.explore;

import static threadcheck.explore.Reflection.call;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import threadcheck.scheduler.Failures;

/**
 * Calls a JUnit 5 test that has no extension and no parameter, with its set-up and tear-down in JUnit's order. That is
 * several times as fast as the engine, which still runs the test first, and repeats each failure.
 */
final class PlainJupiter {
    private static final String API = "org.junit.jupiter.api.";
    private static final List<String> PLAIN_ANNOTATIONS = Arrays.asList(
            API + "AfterAll", API + "AfterEach", API + "BeforeAll", API + "BeforeEach", API + "DisplayName",
            API + "Order",
            API + "Tag", API + "Tags", API + "Test", API + "TestMethodOrder", API + "Timeout", "java.lang.Deprecated",
            "kotlin.Metadata", "threadcheck.junit.Explore");

    private Constructor<?> constructor;
    private List<Method> beforeAll;
    private List<Method> beforeEach;
    private Method test;
    private List<Method> afterEach;
    private List<Method> afterAll;
    /** Why the latest run was aborted, or null. */
    String skipped;

    private PlainJupiter() {}

    /** Null if the test needs the engine. */
    static PlainJupiter of(Class<?> type, String method) throws Throwable {
        PlainJupiter plain = new PlainJupiter();
        plain.constructor = type.getDeclaredConstructors()[0];
        plain.beforeAll = find(type, "BeforeAll", "TOP_DOWN");
        plain.beforeEach = find(type, "BeforeEach", "TOP_DOWN");
        plain.afterEach = find(type, "AfterEach", "BOTTOM_UP");
        plain.afterAll = find(type, "AfterAll", "BOTTOM_UP");
        List<Method> called = new ArrayList<>();
        for (Method candidate : find(type, "Test", "TOP_DOWN")) {
            if (candidate.getName().equals(method)) {
                called.add(candidate);
            }
        }
        if (called.size() != 1 || plain.constructor.getParameterCount() > 0 || !isPlain(plain.constructor)
                || !isPlainType(type)) {
            return null;
        }
        plain.test = called.get(0);
        for (List<Method> more : Arrays.asList(plain.beforeAll, plain.beforeEach, plain.afterEach, plain.afterAll)) {
            called.addAll(more);
        }
        for (Method each : called) {
            if (each.getParameterCount() > 0 || !isPlain(each)) {
                return null;
            }
            each.setAccessible(true);
        }
        plain.constructor.setAccessible(true);
        return plain;
    }

    private static List<Method> find(Class<?> type, String annotation, String order) throws Throwable {
        String support = "org.junit.platform.commons.support.";
        Object mode = Reflection.type(support + "HierarchyTraversalMode").getField(order).get(null);
        List<Method> methods = new ArrayList<>();
        for (Object method : (List<?>) call(support + "AnnotationSupport", null, "findAnnotatedMethods", type,
                Reflection.type(API + annotation), mode)) {
            methods.add((Method) method);
        }
        return methods;
    }

    private static boolean isPlainType(Class<?> type) {
        if (type == null || type.getClassLoader() == null) {
            return true;
        }
        boolean isPlain = isPlain(type) && isPlainType(type.getSuperclass());
        for (AnnotatedElement field : type.getDeclaredFields()) {
            isPlain &= isPlain(field);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            isPlain &= isPlainType(implemented);
        }
        return isPlain;
    }

    private static boolean isPlain(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (!PLAIN_ANNOTATIONS.contains(annotation.annotationType().getName())) {
                return false;
            }
        }
        return true;
    }

    void run() throws ReflectiveOperationException {
        skipped = null;
        if (callUntilFailure(beforeAll, null)) {
            Object instance = null;
            try {
                instance = constructor.newInstance();
            } catch (InvocationTargetException failed) {
                fail(failed.getCause());
            }
            if (instance != null && callUntilFailure(beforeEach, instance)) {
                succeeds(test, instance);
            }
            for (int at = 0; instance != null && at < afterEach.size(); at++) {
                succeeds(afterEach.get(at), instance);
            }
        }
        for (int at = 0; at < afterAll.size(); at++) {
            succeeds(afterAll.get(at), null);
        }
    }

    private boolean callUntilFailure(List<Method> methods, Object instance) throws IllegalAccessException {
        for (int at = 0; at < methods.size(); at++) {
            if (!succeeds(methods.get(at), instance)) {
                return false;
            }
        }
        return true;
    }

    private boolean succeeds(Method method, Object instance) throws IllegalAccessException {
        try {
            method.invoke(instance);
            return true;
        } catch (InvocationTargetException failed) {
            fail(failed.getCause());
            return false;
        }
    }

    private void fail(Throwable thrown) {
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.opentest4j.TestAbortedException")
                    || type.getName().endsWith(".AssumptionViolatedException")) {
                skipped = String.valueOf(thrown.getMessage());
                return;
            }
        }
        Failures.fails(thrown);
    }
}
