package org.junit.jupiter.api;

/** Stands in for JUnit's type at compile time, and is not shipped. */
public abstract class Assumptions {
    public static native void assumeTrue(boolean assumption, String message);
}
