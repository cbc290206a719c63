package org.apache.maven.model;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class Plugin {}
