package org.eclipse.aether.repository;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class RemoteRepository {}
