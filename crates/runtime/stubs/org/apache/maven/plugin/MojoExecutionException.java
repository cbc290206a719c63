package org.apache.maven.plugin;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public class MojoExecutionException extends Exception {
    private static final long serialVersionUID = 1;

    public MojoExecutionException(String message) {}

    public MojoExecutionException(String message, Throwable cause) {}
}
