package org.apache.maven.plugin;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class MojoExecution {
    public abstract String getArtifactId();

    public abstract String getGoal();

    public abstract String getExecutionId();
}
