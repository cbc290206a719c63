package org.apache.maven.plugin;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface Mojo {
    void execute() throws MojoExecutionException;

    org.apache.maven.plugin.logging.Log getLog();
}
