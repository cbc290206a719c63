package org.eclipse.aether.resolution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public class ArtifactResolutionException extends Exception {
    private static final long serialVersionUID = 1;
}
