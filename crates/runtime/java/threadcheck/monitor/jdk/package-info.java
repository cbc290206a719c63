/** The protocols of {@code --preset jdk-protocols}. Each names only types for which a violation is a bug. */
package threadcheck.monitor.jdk;
