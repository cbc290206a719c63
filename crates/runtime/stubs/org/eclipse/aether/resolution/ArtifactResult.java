package org.eclipse.aether.resolution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class ArtifactResult {
    public abstract org.eclipse.aether.artifact.Artifact getArtifact();
}
