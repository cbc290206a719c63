package org.apache.maven.execution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class MavenSession {
    public abstract java.util.Properties getUserProperties();

    public abstract org.eclipse.aether.RepositorySystemSession getRepositorySession();
}
