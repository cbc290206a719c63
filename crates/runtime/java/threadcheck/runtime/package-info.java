/**
 * What rewritten classes call. It is not for use in source code. The public methods of {@code
 * Checks}, {@code Futures}, {@code Guards}, {@code Linker}, {@code Locks}, {@code Owners}, {@code Protocols},
 * {@code Requirements}, {@code Swing} and {@code Threads} are part of the format of rewritten classes: they
 * keep their signatures and meanings. {@code Observers} is public only for {@code ThreadCheck}.
 */
package threadcheck.runtime;
