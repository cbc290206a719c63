package org.gradle.api;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface Plugin<T> {
    void apply(T target);
}
