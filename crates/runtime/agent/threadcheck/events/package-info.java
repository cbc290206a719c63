/**
 * The hooks that rewritten classes call, the JDK's too, and the detectors that are built on them.
 *
 * <p>A hook may run anywhere: inside a lock of the JDK's, on a carrier thread, or while a class is linked.
 * So code here uses no lambda, no monitor and nothing of {@code java.util.concurrent}, unless it has made
 * its thread {@link threadcheck.events.Quiet quiet} first.
 */
package threadcheck.events;
