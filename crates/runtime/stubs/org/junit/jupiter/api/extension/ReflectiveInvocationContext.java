package org.junit.jupiter.api.extension;

import java.lang.reflect.Executable;

/** Stands in for JUnit's type at compile time, and is not shipped. */
public interface ReflectiveInvocationContext<T extends Executable> {}
