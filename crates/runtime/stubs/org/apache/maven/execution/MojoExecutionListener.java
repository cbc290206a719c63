package org.apache.maven.execution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface MojoExecutionListener {
    void beforeMojoExecution(MojoExecutionEvent event) throws org.apache.maven.plugin.MojoExecutionException;

    void afterMojoExecutionSuccess(MojoExecutionEvent event) throws org.apache.maven.plugin.MojoExecutionException;

    void afterExecutionFailure(MojoExecutionEvent event);
}
