package org.eclipse.aether.artifact;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public final class DefaultArtifact implements Artifact {
    public DefaultArtifact(String group, String name, String classifier, String extension, String version) {}

    @Override
    public native java.io.File getFile();
}
