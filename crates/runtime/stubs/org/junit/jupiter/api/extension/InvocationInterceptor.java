package org.junit.jupiter.api.extension;

import java.lang.reflect.Method;

/** Stands in for JUnit's type at compile time, and is not shipped. */
public interface InvocationInterceptor extends Extension {
    interface Invocation<T> {
        T proceed() throws Throwable;
    }

    void interceptTestMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable;

    void interceptTestTemplateMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws Throwable;
}
