package org.junit.jupiter.api.extension;

import java.lang.reflect.Method;

/** Stands in for JUnit's type at compile time, and is not shipped. */
public interface ExtensionContext {
    String getUniqueId();
    Class<?> getRequiredTestClass();
    Method getRequiredTestMethod();
}
