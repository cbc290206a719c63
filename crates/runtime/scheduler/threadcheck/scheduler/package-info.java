/**
 * Runs a program's real threads one at a time, and chooses the order. This is no API.
 *
 * <p>The package is patched into {@code java.base}, whose classes call its hooks from the JVM's first moment on. So a
 * class with hooks has no static initialiser, and a hook does nothing on a thread that has no {@code Actor}.
 * There are no lambdas here, as linking them would take longer than a small search.
 */
package threadcheck.scheduler;
