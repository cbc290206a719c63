package org.apache.maven.plugin.logging;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface Log {
    void info(CharSequence content);

    void error(CharSequence content);
}
