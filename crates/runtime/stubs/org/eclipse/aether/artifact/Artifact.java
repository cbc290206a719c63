package org.eclipse.aether.artifact;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface Artifact {
    java.io.File getFile();
}
