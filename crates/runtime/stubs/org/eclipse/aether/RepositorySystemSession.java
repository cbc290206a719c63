package org.eclipse.aether;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public interface RepositorySystemSession {}
