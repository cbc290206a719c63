package org.gradle.api;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface Project {
    void apply(java.util.Map<String, ?> options);

    org.gradle.api.plugins.ExtensionContainer getExtensions();
}
