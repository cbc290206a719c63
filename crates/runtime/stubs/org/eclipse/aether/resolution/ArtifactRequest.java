package org.eclipse.aether.resolution;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public final class ArtifactRequest {
    public ArtifactRequest(org.eclipse.aether.artifact.Artifact artifact,
            java.util.List<org.eclipse.aether.repository.RemoteRepository> repositories, String context) {}
}
