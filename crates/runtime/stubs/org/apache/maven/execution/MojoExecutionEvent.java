package org.apache.maven.execution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class MojoExecutionEvent {
    public abstract MavenSession getSession();

    public abstract org.apache.maven.project.MavenProject getProject();

    public abstract org.apache.maven.plugin.MojoExecution getExecution();

    public abstract org.apache.maven.plugin.Mojo getMojo();
}
