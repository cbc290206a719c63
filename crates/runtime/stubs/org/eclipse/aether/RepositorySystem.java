package org.eclipse.aether;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface RepositorySystem {
    org.eclipse.aether.resolution.ArtifactResult resolveArtifact(
            RepositorySystemSession session, org.eclipse.aether.resolution.ArtifactRequest request)
            throws org.eclipse.aether.resolution.ArtifactResolutionException;
}
