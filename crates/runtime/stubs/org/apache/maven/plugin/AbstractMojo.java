package org.apache.maven.plugin;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class AbstractMojo implements Mojo {
    @Override
    public native org.apache.maven.plugin.logging.Log getLog();
}
